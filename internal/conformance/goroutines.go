package main

// These programs are explored by package sched, and judged by its report.

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/internal/conformance/generator"
	"github.com/loopbook/loopbook/internal/sim/search"
)

// An exploration is what such a program prints.
type exploration struct {
	Schedules int
	Complete  bool
	Failures  map[string]string
	Outputs   []string
}

// exploring returns the cells that explore a function. To state the default budget
// lifts the time limit, so that a busy machine gives the same verdict.
func exploring(source, function string, schedules int) []string {
	return []string{source, fmt.Sprintf(`reportSeen, failuresSeen, outputsSeen := sched.Explore(%s, sched.Schedules(%d)), map[string]string{}, []string{}
for _, f := range reportSeen.Failures {
	failuresSeen[string(f.Kind)] = f.Err.Error()
}
for _, o := range reportSeen.Orders {
	outputsSeen = append(outputsSeen, strings.Join(o.Lines, "\n"))
}
json.NewEncoder(os.Stdout).Encode(map[string]any{"Schedules": reportSeen.Schedules, "Complete": reportSeen.Complete, "Failures": failuresSeen, "Outputs": outputsSeen})`,
		function, schedules)}
}

func judging(judge func(exploration) string) func(output string) string {
	return func(output string) string {
		var e exploration
		output = output[strings.LastIndex(strings.TrimSpace(output), "\n")+1:] // after the progress bar
		if err := json.Unmarshal([]byte(output), &e); err != nil {
			return fmt.Sprintf("no report in %.300q", output)
		}
		return judge(e)
	}
}

func mustFind(kinds ...string) func(string) string {
	return judging(func(e exploration) string {
		if slices.ContainsFunc(kinds, func(kind string) bool { return e.Failures[kind] != "" }) {
			return ""
		}
		return fmt.Sprintf("no %s in %d schedules (complete: %v)\n%s", strings.Join(kinds, " or "), e.Schedules, e.Complete, e.alarms())
	})
}

func (e exploration) alarms() string {
	return strings.Join(slices.Sorted(maps.Values(e.Failures)), "\n")
}

var (
	gokerName    = regexp.MustCompile(`register\("\w+", (\w+)\)`)
	gokerHarness = regexp.MustCompile(`(?m)^\s*(prof := pprof|prof\.WriteTo|register\().*$`)
	// The kernels are repeated so that a real scheduler may stumble on the bug.
	gokerRepeats = regexp.MustCompile(`(?m)^\tfor i := 0; i <=? \d\d+; i\+\+ \{`)
)

// gokerPrograms returns the toolchain's kernels of real leaks: as they are, and with each run once.
func gokerPrograms() ([]*program, error) {
	files, err := toolchainFiles("src/runtime/testdata/testgoroutineleakprofile/goker")
	var programs []*program
	for _, file := range slices.Sorted(maps.Keys(files)) {
		name := gokerName.FindStringSubmatch(files[file])
		if name == nil {
			continue
		}
		source := gokerHarness.ReplaceAllString(files[file], "") + "\nconst yieldCount = 10\n"
		before, body, _ := strings.Cut(source, "\nfunc "+name[1]+"()")
		body, after, _ := strings.Cut(body, "\n}")
		once := before + "\nfunc " + name[1] + "()" + gokerRepeats.ReplaceAllString(body, "\tfor i := 0; i < 1; i++ {") + "\n}" + after
		programs = append(programs,
			&program{name: "goker/" + file, group: "goker", cells: exploring(source, name[1], search.DefaultSchedules), stdoutOnly: true, judge: mustFind("leak", "deadlock")},
			&program{name: "goker-once/" + file, group: "goker, not repeated", cells: exploring(once, name[1], search.DefaultSchedules), stdoutOnly: true, judge: mustFind("leak", "deadlock")})
	}
	return programs, err
}

func toolchainFiles(folder string) (map[string]string, error) {
	root, err := goroot()
	if err != nil {
		return nil, err
	}
	paths, _ := filepath.Glob(filepath.Join(root, folder, "*.go"))
	if len(paths) == 0 {
		return nil, fmt.Errorf("the Go toolchain in %s has no programs in %s: the archives at https://go.dev/dl have them", root, folder)
	}
	files := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files[filepath.Base(path)] = string(text)
	}
	return files, nil
}

const raceFolder = "src/runtime/race/testdata"

// raceExclusions says, by what a test's source holds, why it is not run.
var raceExclusions = [][2]string{
	{"cgo_test_main", "it needs cgo"},
	{"runtime.SetFinalizer", "the collector runs finalizers, outside any schedule"},
	{"runtime.AddCleanup", "the collector runs cleanups, outside any schedule"},
	{"synctest.", "it imports internal/synctest"},
	{"runtime.RaceDisable", "it calls the detector itself"},
	{"t.Skip(", "Go skips it too"},
	{"net.Listen", "it uses the network"},
}

// racePrograms returns each test of Go's race detector, with the declarations that it reaches.
func racePrograms() ([]*program, error) {
	files, err := toolchainFiles(raceFolder)
	if err != nil {
		return nil, err
	}
	declarations, err := declarationsOf(files)
	var programs []*program
	for _, name := range slices.Sorted(maps.Keys(declarations)) {
		p := &program{name: "races/" + name, group: "TestRace", stdoutOnly: true, judge: mustFind("race")}
		if strings.HasPrefix(name, "TestNoRace") {
			p.group, p.judge = "TestNoRace", judging(func(e exploration) string { return e.Failures["race"] })
		} else if !strings.HasPrefix(name, "TestRace") {
			continue
		}
		source := declarations.reachedFrom(name)
		if i := slices.IndexFunc(raceExclusions, func(e [2]string) bool { return strings.Contains(source, e[0]) }); i >= 0 {
			p.skip = raceExclusions[i][1]
		}
		if strings.Contains(source, `"mop_test.go"`) { // it reads that file
			root, _ := goroot() // it has just answered
			p.dir = filepath.Join(root, raceFolder)
		}
		source = strings.ReplaceAll(source, "t.TempDir()", "func() string { dir, _ := os.MkdirTemp(`.`, ``); return dir }()")
		p.cells, programs = exploring(source, "func() { "+name+"(new(testing.T)) }", search.DefaultSchedules), append(programs, p)
	}
	return programs, err
}

// declarations holds the source of a package by name. A type's includes its methods.
type declarations map[string][]string

func declarationsOf(files map[string]string) (declarations, error) {
	all := declarations{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := parser.ParseFile(token.NewFileSet(), name, files[name], parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		if file.Name.Name == "main" {
			continue
		}
		for _, decl := range file.Decls {
			for _, key := range namesOf(decl) {
				all[key] = append(all[key], files[name][decl.Pos()-file.FileStart:decl.End()-file.FileStart])
			}
		}
	}
	return all, nil
}

func namesOf(decl ast.Decl) (names []string) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			return []string{decl.Name.Name}
		}
		for node := range ast.Preorder(decl.Recv.List[0].Type) {
			if receiver, ok := node.(*ast.Ident); ok {
				return []string{receiver.Name}
			}
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

var word = regexp.MustCompile(`\w+`)

func (d declarations) reachedFrom(name string) string {
	reached := slices.Clone(d[name])
	for i := 0; i < len(reached); i++ {
		for _, used := range word.FindAllString(reached[i], -1) {
			for _, text := range d[used] {
				if used != "_" && !slices.Contains(reached, text) {
					reached = append(reached, text)
				}
			}
		}
	}
	return strings.Join(reached, "\n\n")
}

// concurrentPrograms returns random correct programs. Each must raise no alarm, and if its
// search is complete, that must have every output that the compiled program was seen to have.
func concurrentPrograms(firstSeed, count int) ([]*program, error) {
	var programs []*program
	var functions []string
	for seed := firstSeed; seed < firstSeed+count; seed++ {
		functions = append(functions, generator.Concurrent(uint64(seed)))
	}
	printed, err := compileAndRun([]byte(generator.ConcurrentBatch(functions)), nil)
	if err != nil {
		return nil, err
	}
	var seen [][]string
	if err := json.Unmarshal([]byte(printed[0]), &seen); err != nil {
		return nil, fmt.Errorf("reading what the compiled programs printed: %w", err)
	}
	for i, function := range functions {
		p := &program{name: "concurrent/" + strconv.Itoa(firstSeed+i), group: "concurrent", stdoutOnly: true}
		p.cells = exploring(generator.ConcurrentPrelude+"program := "+function, "program", search.DefaultSchedules)
		p.judge = judging(func(e exploration) string {
			if !e.Complete {
				p.group = "concurrent, sampled"
			}
			for _, output := range seen[i] {
				if e.Complete && !slices.Contains(e.Outputs, output) {
					return fmt.Sprintf("compiled, it printed %q, which is not among the %d orders", output, len(e.Outputs))
				}
			}
			return e.alarms()
		})
		programs = append(programs, p)
	}
	return programs, nil
}

// instrumented has the toolchain's programs run once under package sched. They check themselves, and must not panic.
func instrumented() ([]*program, error) {
	programs, err := toolchainPrograms("test", "test/ken", "test/chan", "test/interface", "test/typeparam")
	programs = slices.DeleteFunc(programs, func(p *program) bool { return p.group != "toolchain" })
	for _, p := range programs {
		p.name, p.group, p.stdoutOnly = "instrumented/"+p.name, "instrumented", true
		p.cells = exploring("%%explore 1\n"+p.cells[0], "main", 1)
		p.judge = judging(func(e exploration) string { return e.Failures["panic"] + e.Failures["deadlock"] })
	}
	return programs, err
}

package main

import (
	"errors"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/internal/conformance/generator"
)

// A program is a notebook to run, and the output that it must give.
type program struct {
	name  string
	group string // its row of the summary
	cells []string
	dir   string // where it runs; if empty, in a new directory
	skip  string // why it is not run

	want string
	// If want has yet to come from the compiler, one of these is set.
	file      string
	generated *generator.Program

	// judge, if set, stands in for want. It says what is wrong with the output, or returns "".
	judge func(output string) string

	stdoutOnly bool
	normalise  func(string) string // removes what may differ between runs
}

// fileProgram reads a program of the user's, and its .out file if it has one.
func fileProgram(file string) (*program, error) {
	source, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	p := &program{name: file, group: "files", cells: []string{string(source)}}
	want, err := os.ReadFile(outFile(file))
	if errors.Is(err, fs.ErrNotExist) {
		p.file = file
		return p, nil
	}
	p.want = string(want)
	return p, err
}

func outFile(file string) string { return strings.TrimSuffix(file, ".go") + ".out" }

var address = regexp.MustCompile(`0x[0-9a-f]{6,}`)

func generatedPrograms(firstSeed, count int) []*program {
	var programs []*program
	for seed := firstSeed; seed < firstSeed+count; seed++ {
		generated := generator.New(uint64(seed))
		programs = append(programs, &program{
			name:      "generated/" + strconv.Itoa(seed),
			group:     "generated",
			cells:     generated.Cells(),
			generated: generated,
			normalise: func(output string) string { return address.ReplaceAllString(output, "0x…") },
		})
	}
	return programs
}

// importsAny reports whether a Go file imports one of paths.
func importsAny(source string, paths ...string) bool {
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly)
	for _, spec := range file.Imports {
		if path, _ := strconv.Unquote(spec.Path.Value); slices.Contains(paths, path) {
			return true
		}
	}
	return false
}

// grouped names the row of a program from origin. Those that look beneath the
// language are counted apart, since much of what they see belongs to the compiler.
func grouped(origin, source string) string {
	if importsAny(source, "unsafe", "reflect", "runtime", "os/exec") {
		return origin + ", with unsafe, reflect, runtime or os/exec"
	}
	return origin
}

var outsideCall = regexp.MustCompile(`\b(exec\.Command\w*|os\.StartProcess|syscall\.(Fork)?Exec|Dial\w*|Listen\w*|net\.(Lookup|Resolve)\w+|http\.(Get|Head|Post\w*))\(`)

// reachesOutside reports whether a program may start another or use the network.
func reachesOutside(source string) bool {
	return outsideCall.MatchString(source)
}

package eval

import (
	"errors"
	"fmt"
	"go/token"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/shell"
	"github.com/loopbook/loopbook/kernel/export"
	"github.com/loopbook/loopbook/kernel/modules"
	"github.com/loopbook/loopbook/kernel/rt"
)

const compiledCommand = "%%compiled"

// runCompiled builds a cell as a program, and runs that. The notebook's declarations stay as they are.
func runCompiled(line *call, code *origin) Outcome {
	if line.Args != "" && line.Args != "-race" {
		return Outcome{Failure: compileFailure([]problem{{line.from, line.Start, compiledCommand + " takes -race, or nothing"}})}
	}
	c := line.session.newChange(code)
	defer c.release()
	c.stopped = line.scope.Stopped()
	return Outcome{Failure: c.buildAndRun(export.BuildOptions{Race: line.Args != ""}, os.Args[1:])}
}

// compileTests has the compiled tests run: the benchmarks, and with -race all.
func (s *Session) compileTests(from *origin, flags testFlags, found map[string][]*declaration) *Failure {
	args := []string{"-test.bench=" + flags.bench, "-test.benchtime=" + flags.benchtime, fmt.Sprint("-test.benchmem=", flags.benchmem),
		"-test.run=" + flags.Run, "-test.skip=" + flags.Skip, fmt.Sprint("-test.count=", flags.Count), fmt.Sprint("-test.v=", flags.Verbose), fmt.Sprint("-test.short=", flags.Short)}
	var chosen []*declaration
	if flags.bench != "" {
		chosen = matching(flags.bench, found["Benchmark"])
	}
	if flags.race {
		chosen = append(chosen, matching(flags.Run, slices.Concat(found["Test"], found["Example"], found["Fuzz"]))...)
	} else {
		args = append(args, "-test.run=^$")
	}
	if len(chosen) == 0 {
		rt.Warn("no test or benchmark has a name that matches")
		return nil
	}
	source := ""
	for _, d := range append(chosen, found["TestMain"]...) {
		if d.stale != "" {
			return compileFailure([]problem{d.piece.problemAt(d.name.Pos(), d.stale)})
		}
		source += "var _ = " + d.key + "\n"
	}
	c := s.newChange(newOrigin(from.name, "package main\n"+source, 1))
	defer c.release()
	c.stopped = s.nextScope().Stopped()
	return c.buildAndRun(export.BuildOptions{Test: true, Race: flags.race}, args)
}

// matching picks no fewer than package testing will, so that the others' variables need not cross over.
func matching(pattern string, all []*declaration) []*declaration {
	top, _, hasParts := strings.Cut(pattern, "/")
	return slices.DeleteFunc(slices.Clone(all), func(d *declaration) bool {
		matches, _ := regexp.MatchString(top, d.key) // the pattern was checked
		return !matches && (!hasParts || !strings.Contains(pattern, "|"))
	})
}

// program writes the change's cell out as package main.
func (c *change) program(isTest bool) (export.Files, *Failure) {
	all, restarted, problems := c.settleForCompiler()
	if c.isStopped() {
		return nil, stoppedFailure()
	} else if problems != nil {
		return nil, compileFailure(problems)
	}
	if why := c.obstacle(all); why != "" {
		return nil, plainFailure("compile error", "this cannot be compiled: "+why)
	}
	warnOfRestarts(restarted)
	c.warnOfDifferences(all)
	l := newListing()
	l.isOneCell = true
	k := l.newCopying(c)
	isWhole := c.origin.isProgram && len(c.entry().Body.List) == 0
	l.taken["main"] = !isWhole
	if statements := k.addCell(all); !isWhole {
		l.add(func() string { return "func main() {\n" + statements() + "\n}" })
	}
	if isTest {
		return l.files(testFile, ""), nil
	}
	return l.files(mainFile, ""), nil
}

var readsInput = regexp.MustCompile(`\b(os\.Stdin|fmt\.Scan(f|ln)?)\b`)

// warnOfDifferences says where a compiled cell does not do what any other would.
func (c *change) warnOfDifferences(all []*declaration) {
	var redefined []string
	reads := c.statements != nil && readsInput.MatchString(c.statements.text)
	for _, d := range all {
		reads = reads || readsInput.MatchString(d.piece.text)
		old := c.session.declared[d.key]
		if old != nil && d.origin == c.origin && d.key != "main" && d.kind != kind(token.VAR) && old.piece.text != d.piece.text {
			redefined = append(redefined, d.key)
		}
	}
	if redefined != nil {
		rt.Warn("what a compiled cell declares ends with it, so later cells still get the earlier " + strings.Join(redefined, ", "))
	}
	if reads {
		rt.Warn("a compiled cell cannot ask for input: it finds os.Stdin empty")
	}
	for _, name := range append(c.freshDeclarations(), c.statementVariables()...) {
		if name.origin == c.origin {
			c.session.compiledOnly[name.key] = c.origin.name
		}
	}
}

// slowBuild is how long a build may take before the user is told of it.
const slowBuild = 5 * time.Second

func (c *change) buildAndRun(options export.BuildOptions, args []string) *Failure {
	files, failure := c.program(options.Test)
	if failure != nil {
		return failure
	}
	module, err := export.NewModule(files, c.session.imported.Requirements)
	if err != nil {
		return plainFailure("error", err.Error())
	}
	dir, err := os.MkdirTemp("", "loopbook-compiled-")
	if err != nil {
		return plainFailure("error", err.Error())
	}
	defer func() { _ = os.RemoveAll(dir) }()
	notice := time.AfterFunc(slowBuild, func() {
		_, _ = fmt.Fprintln(rt.Stderr(), "The go command is still building. It keeps the packages that it compiles, so the next build is quicker.")
	})
	options.Cgo = c.needsCompiler
	program, err := module.Build(dir, options, c.stopped)
	notice.Stop()
	var said lastWords
	if err == nil {
		config := c.session.config
		err = shell.Run(exec.Command(program, args...), shell.Streams{Stdout: config.Stdout, Stderr: io.MultiWriter(&said, config.Stderr)}, c.stopped)
	}
	_, exited := errors.AsType[*exec.ExitError](err)
	_, refused := errors.AsType[*export.BuildError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, shell.ErrStopped):
		return plainFailure(string(rt.Interrupted), "the compiled cell was stopped")
	case errors.Is(err, modules.ErrNoGo):
		return plainFailure("no Go", "this needs the compiler, and "+err.Error())
	case refused:
		return c.withLines(plainFailure("compile error", err.Error()), err.Error())
	case exited:
		return c.explainExit(said.String(), err, options.Test)
	}
	return plainFailure("error", err.Error())
}

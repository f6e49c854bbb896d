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
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/loopbook/loopbook/internal/shell"
	"github.com/loopbook/loopbook/kernel/export"
	"github.com/loopbook/loopbook/kernel/modules"
	"github.com/loopbook/loopbook/kernel/rt"
)

const compiledCommand = "%%compiled"

// NoGo is the name of a compiled cell's failure where there is no Go toolchain.
const NoGo = "no Go"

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
		return plainFailure(NoGo, "this needs the compiler, and "+err.Error())
	case refused:
		return c.withLines(plainFailure("compile error", err.Error()), err.Error())
	case exited:
		return c.explainExit(said.String(), err, options.Test)
	}
	return plainFailure("error", err.Error())
}

var (
	crashLine = regexp.MustCompile(`(?m)^(panic|fatal error): (.*)$`)
	cellLine  = regexp.MustCompile(`(In\[[\d ]+\]):(\d+)`)
)

// explainExit sums up what the program has already printed.
func (c *change) explainExit(stderr string, exit error, isTest bool) *Failure {
	if _, report, raced := strings.Cut(stderr, "WARNING: DATA RACE"); raced {
		accesses, _, _ := strings.Cut(report, "\nGoroutine ")
		return c.withLines(plainFailure("data race", "goroutines used the same memory with nothing to order them, and one wrote to it"), accesses)
	}
	if crash := crashLine.FindStringSubmatchIndex(stderr); crash != nil && strings.Contains(stderr[crash[1]:], "\ngoroutine ") {
		return c.withLines(plainFailure(stderr[crash[2]:crash[3]], stderr[crash[4]:crash[5]]), stderr[crash[1]:])
	}
	if isTest {
		return plainFailure("FAIL", exit.Error())
	}
	return plainFailure(string(rt.Exited), exit.Error())
}

// withLines adds the text of the cells' lines that report names.
func (c *change) withLines(failure *Failure, report string) *Failure {
	var trace rt.Trace
	for _, found := range cellLine.FindAllStringSubmatch(report, -1) {
		number, _ := strconv.Atoi(found[2])
		for _, p := range c.checked.pieces {
			if i := number - p.origin.firstLine; p.origin.name == found[1] && i >= 0 && i < len(p.origin.lineStarts) {
				if at, _ := p.origin.locate(p.origin.lineStarts[i]); !slices.Contains(trace, rt.Call{Position: at}) {
					trace = append(trace, rt.Call{Position: at})
				}
				break
			}
		}
	}
	if trace != nil {
		failure.Traceback = append(failure.Traceback, strings.Split("\n"+trace.String(), "\n")...)
	}
	return failure
}

// lastWords keeps the end of a program's stderr, where a crash is.
type lastWords struct {
	mu   sync.Mutex
	text []byte
}

func (w *lastWords) Write(p []byte) (int, error) {
	const most = 1 << 20
	w.mu.Lock()
	defer w.mu.Unlock()
	w.text = append(w.text[max(0, len(w.text)-most):], p...)
	return len(p), nil
}

func (w *lastWords) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return string(w.text)
}

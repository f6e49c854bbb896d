// Conformance runs Go programs as cells, and compares what they print with what
// they print when compiled. docs/conformance.md has the method and the figures.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

const usage = `Usage: make conformance [ARGS='FLAG... SOURCE...']

A source is one of these. The default is toolchain goker races concurrent.
  toolchain    the "// run" programs of the Go toolchain's test folder, and of
               its ken, chan, interface and typeparam folders
  test/FOLDER  those of one folder, such as test/fixedbugs
  examples     the standard library's Example functions that state their output
  generated    random programs: see -n and -seed
  goker        the toolchain's kernels of real goroutine leaks, under sched.Explore
  races        the tests of Go's race detector, likewise
  concurrent   random correct concurrent programs, likewise: see -n and -seed
  instrumented the plain programs of toolchain, each run once under package sched
  FILE.go      a program of yours, compared with FILE.out or else the compiler

Flags:
`

type options struct {
	filter                *regexp.Regexp
	onlyFailed, verbose   bool
	print, save           bool
	count, seed, parallel int
	limit                 time.Duration
}

func main() {
	serveIfChild()
	log.SetFlags(0)
	var o options
	flag.Func("run", "run only the programs whose names match this `regexp`", func(pattern string) (err error) {
		o.filter, err = regexp.Compile(pattern)
		return err
	})
	flag.BoolVar(&o.onlyFailed, "failed", false, "run only the programs that failed when they last ran")
	flag.BoolVar(&o.verbose, "v", false, "show whole error reports")
	flag.BoolVar(&o.print, "print", false, "print the programs, and run nothing")
	flag.BoolVar(&o.save, "save", false, "write the compiler's output for each FILE.go to FILE.out, and run no cell")
	flag.IntVar(&o.count, "n", 200, "how many programs to generate")
	flag.IntVar(&o.seed, "seed", 1, "the seed of the first generated program")
	flag.IntVar(&o.parallel, "j", runtime.NumCPU(), "how many programs to run at once")
	flag.DurationVar(&o.limit, "timeout", time.Minute, "the time limit of one program")
	flag.Usage = func() {
		fmt.Fprint(flag.CommandLine.Output(), usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := run(o, flag.Args()); err != nil {
		log.Fatal("conformance: ", err)
	}
}

func run(o options, sources []string) error {
	if o.save {
		return saveOutputs(sources)
	}
	if len(sources) == 0 {
		sources = []string{"toolchain", "goker", "races", "concurrent"}
	}
	failures, err := loadFailures()
	if err != nil {
		return err
	}
	var programs []*program
	for _, source := range sources {
		found, err := find(source, o)
		if err != nil {
			return err
		}
		programs = append(programs, found...)
	}
	programs = slices.DeleteFunc(programs, func(p *program) bool {
		return o.filter != nil && !o.filter.MatchString(p.name) || o.onlyFailed && !failures[p.name]
	})
	if len(programs) == 0 {
		return errors.New("no program matches")
	}
	if o.print {
		for _, p := range programs {
			fmt.Printf("// %s\n%s\n", p.name, strings.Join(p.cells, "\n// %%\n"))
		}
		return nil
	}
	if err := askCompiler(programs); err != nil {
		return err
	}

	r := report{out: os.Stdout, verbose: o.verbose}
	for result := range runAll(programs, max(o.parallel, 1), o.limit) {
		r.add(result)
		failures[result.name] = result.verdict.isFailure()
	}
	r.summarise()
	return errors.Join(failures.save(), r.err())
}

func find(source string, o options) ([]*program, error) {
	switch {
	case source == "toolchain":
		return toolchainPrograms("test", "test/ken", "test/chan", "test/interface", "test/typeparam")
	case source == "examples":
		return examplePrograms()
	case source == "generated":
		return generatedPrograms(o.seed, o.count), nil
	case source == "goker":
		return gokerPrograms()
	case source == "instrumented":
		return instrumented()
	case source == "races":
		return racePrograms()
	case source == "concurrent":
		return concurrentPrograms(o.seed, o.count)
	case strings.HasSuffix(source, ".go"):
		p, err := fileProgram(source)
		return []*program{p}, err
	case source == "test" || strings.HasPrefix(source, "test/"):
		return toolchainPrograms(source)
	}
	return nil, fmt.Errorf("%q is no source of programs: -help lists them", source)
}

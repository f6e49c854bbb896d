package rt

// Package testing expects to be a whole program, which runs its tests once, under
// "go test". These stand in for its entry points.

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"sync"
	"testing"
	"time"
)

type matchFunc = func(pattern, name string) (bool, error)

// testFlags readies package testing, and returns its flags. They stay out of the
// cells' command line until a cell asks for them.
var testFlags = sync.OnceValue(func() *flag.FlagSet {
	cells := flag.CommandLine
	if !testing.Testing() { // or they are there already
		flag.CommandLine = flag.NewFlagSet("test", flag.ContinueOnError)
	}
	defer func() { flag.CommandLine = cells }()
	m, over := testing.MainStart(falseStart{}, nil, nil, nil, nil), make(chan struct{})
	if !flag.Parsed() {
		_ = flag.CommandLine.Parse(nil) // nothing cannot be wrong
	}
	go func() {
		defer close(over)
		m.Run()
	}()
	<-over
	return flag.CommandLine
})

// initTesting is testing.Init.
func initTesting() {
	testFlags().VisitAll(func(f *flag.Flag) {
		if flag.Lookup(f.Name) == nil {
			flag.Var(f.Value, f.Name, f.Usage)
		}
	})
}

func testFlag[T any](name string) T {
	return testFlags().Lookup("test." + name).Value.(flag.Getter).Get().(T)
}

func setTestFlag(name string, value any) (restore func()) {
	f := testFlags().Lookup("test." + name).Value
	old := f.String()
	_ = f.Set(fmt.Sprint(value)) // it has the flag's type
	return func() { _ = f.Set(old) }
}

// flaggedOptions are those that a cell has set through package flag.
func flaggedOptions() TestOptions {
	return TestOptions{
		Run: testFlag[string]("run"), Skip: testFlag[string]("skip"), Count: testFlag[uint]("count"),
		Short: testFlag[bool]("short"), Verbose: testFlag[any]("v") != false,
	}
}

// testMain is testing.Main, but its exit ends only the cell.
func testMain(match matchFunc, tests []testing.InternalTest, benchmarks []testing.InternalBenchmark, examples []testing.InternalExample) {
	initTesting()
	if len(os.Args) > 1 {
		parseCommandLine()
	}
	runBenchmarks(match, benchmarks)
	if report := flaggedOptions().run(match, tests, examples); report.Failed != nil {
		_, _ = fmt.Fprintln(standardFile{os.Stdout}, "FAIL")
		exit(1)
	}
	_, _ = fmt.Fprintln(standardFile{os.Stdout}, "PASS")
	exit(0)
}

func runTests(match matchFunc, tests []testing.InternalTest) (ok bool) {
	return flaggedOptions().run(match, tests, nil).Failed == nil
}

func runExamples(match matchFunc, examples []testing.InternalExample) (ok bool) {
	return flaggedOptions().run(match, nil, examples).Failed == nil
}

func runBenchmarks(_ matchFunc, benchmarks []testing.InternalBenchmark) {
	if len(benchmarks) > 0 {
		Warn("the benchmarks were not run, as they would measure the interpreter. %test -bench . compiles them")
	}
}

// benchmark is testing.Benchmark.
func benchmark(f func(*testing.B)) testing.BenchmarkResult {
	Warn("testing.Benchmark measures the interpreter here: the time and the allocations are not your code's. %test -bench . and %%compiled measure those")
	prepareTesting()
	defer ExitIfStopped()
	return testing.Benchmark(guardTest(f))
}

func prepareTesting() {
	testFlags()
	if !flag.Parsed() { // testing.Verbose insists
		_ = flag.CommandLine.Parse(nil) // nothing cannot be wrong
	}
}

// A falseStart leaves M.Run when that is about to run the tests. Only M.Run fills
// in the list of CPUs that RunTests goes through, and each call adds to that list.
type falseStart struct{}

type corpusEntry = struct {
	Parent, Path string
	Data         []byte
	Values       []any
	Generation   int
	IsSeed       bool
}

func (falseStart) ModulePath() string { runtime.Goexit(); return "" }

func (falseStart) MatchString(string, string) (bool, error)    { return false, nil }
func (falseStart) ImportPath() string                          { return "" }
func (falseStart) SetPanicOnExit0(bool)                        {}
func (falseStart) StartCPUProfile(io.Writer) error             { return errors.ErrUnsupported }
func (falseStart) StopCPUProfile()                             {}
func (falseStart) StartTestLog(io.Writer)                      {}
func (falseStart) StopTestLog() error                          { return errors.ErrUnsupported }
func (falseStart) WriteProfileTo(string, io.Writer, int) error { return errors.ErrUnsupported }
func (falseStart) RunFuzzWorker(func(corpusEntry) error) error { return errors.ErrUnsupported }
func (falseStart) CheckCorpus([]any, []reflect.Type) error     { return nil }
func (falseStart) ResetCoverage()                              {}
func (falseStart) SnapshotCoverage()                           {}

func (falseStart) ReadCorpus(string, []reflect.Type) ([]corpusEntry, error) {
	return nil, errors.ErrUnsupported
}

func (falseStart) CoordinateFuzzing(time.Duration, int64, time.Duration, int64, int, []corpusEntry, []reflect.Type, string, string) error {
	return errors.ErrUnsupported
}

func (falseStart) InitRuntimeCoverage() (string, func(string, string) (string, error), func() float64) {
	return "", nil, nil
}

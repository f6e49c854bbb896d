package rt

import (
	"errors"
	"flag"
	"io"
	"reflect"
	"testing"
	"time"
)

// testMain is testing.Main, but its exit ends only the cell.
func testMain(match func(pattern, name string) (bool, error), tests []testing.InternalTest, benchmarks []testing.InternalBenchmark, examples []testing.InternalExample) {
	m := testing.MainStart(testMatcher(match), tests, benchmarks, nil, examples)
	if !flag.Parsed() {
		parseCommandLine()
	}
	exit(m.Run())
}

// A testMatcher is all that testing.Main supplies of what "go test" would.
type testMatcher func(pattern, name string) (bool, error)

type corpusEntry = struct {
	Parent, Path string
	Data         []byte
	Values       []any
	Generation   int
	IsSeed       bool
}

func (m testMatcher) MatchString(pattern, name string) (bool, error) { return m(pattern, name) }

func (testMatcher) ImportPath() string                          { return "" }
func (testMatcher) ModulePath() string                          { return "" }
func (testMatcher) SetPanicOnExit0(bool)                        {}
func (testMatcher) StartCPUProfile(io.Writer) error             { return errors.ErrUnsupported }
func (testMatcher) StopCPUProfile()                             {}
func (testMatcher) StartTestLog(io.Writer)                      {}
func (testMatcher) StopTestLog() error                          { return errors.ErrUnsupported }
func (testMatcher) WriteProfileTo(string, io.Writer, int) error { return errors.ErrUnsupported }
func (testMatcher) RunFuzzWorker(func(corpusEntry) error) error { return errors.ErrUnsupported }
func (testMatcher) CheckCorpus([]any, []reflect.Type) error     { return nil }
func (testMatcher) ResetCoverage()                              {}
func (testMatcher) SnapshotCoverage()                           {}

func (testMatcher) ReadCorpus(string, []reflect.Type) ([]corpusEntry, error) {
	return nil, errors.ErrUnsupported
}

func (testMatcher) CoordinateFuzzing(time.Duration, int64, time.Duration, int64, int, []corpusEntry, []reflect.Type, string, string) error {
	return errors.ErrUnsupported
}

func (testMatcher) InitRuntimeCoverage() (string, func(string, string) (string, error), func() float64) {
	return "", nil, nil
}

package rt

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// TestOptions are the flags of "go test" that a cell's tests have.
type TestOptions struct {
	Run, Skip      string
	Count          uint
	Verbose, Short bool
}

// A TestReport says how a run of tests and examples went.
type TestReport struct {
	Ran    int
	Failed []string
	Over   bool // the last of them has ended
}

// RunTests runs tests and examples in the calling cell, and prints what "go test" would.
// main is TestMain, or nil. It may never return, so the report is written in place.
func (o TestOptions) RunTests(main func(*testing.M), tests []testing.InternalTest, examples []testing.InternalExample, report *TestReport) {
	run := func() (status int) {
		*report = o.run(regexp.MatchString, tests, examples)
		return min(len(report.Failed), 1)
	}
	if main == nil {
		run()
		return
	}
	prepareTesting()
	m := new(testing.M)
	testMains.Store(m, run)
	defer testMains.Delete(m)
	main(m)
}

// testMains holds what the Run of each M that RunTests has made does.
var testMains sync.Map

func runTestMain(m *testing.M) int {
	run, found := testMains.Load(m)
	if !found {
		panic("in a cell, only %test can make a testing.M")
	}
	return run.(func() int)()
}

// CheckTestPattern refuses a pattern that package testing would end the process for.
func CheckTestPattern(pattern string) error {
	for _, part := range append(strings.Split(pattern, "/"), pattern) {
		if _, err := regexp.Compile(part); err != nil {
			return err
		}
	}
	return nil
}

// A testRun is one run of tests and examples.
type testRun struct {
	TestOptions
	match matchFunc
	scope *Scope
	out   io.Writer

	mu     sync.Mutex
	report TestReport
}

func (o TestOptions) run(match matchFunc, tests []testing.InternalTest, examples []testing.InternalExample) TestReport {
	if err := cmp.Or(CheckTestPattern(o.Run), CheckTestPattern(o.Skip)); err != nil {
		panic(err)
	}
	prepareTesting()
	testHelpers.Clear()
	if match == nil {
		match = regexp.MatchString
	}
	r := &testRun{TestOptions: o, match: match, scope: currentThread().scope, out: standardFile{os.Stdout}}
	for name, value := range map[string]any{"run": cmp.Or(o.Run, "."), "skip": o.Skip, "short": o.Short, "count": 1, "v": false} {
		defer setTestFlag(name, value)()
	}
	for range o.Count {
		r.runTests(tests)
		ExitIfStopped()
	}
	for _, example := range examples {
		if r.selects(example.Name) {
			r.runExample(example)
		}
	}
	r.scope.awaitGoroutines() // one that panics may have let its test go on, by a deferred call
	r.mu.Lock()
	defer r.mu.Unlock()
	r.report.Over = true
	return r.report
}

// Write drops what package testing says of the tests that Stop has ended.
func (r *testRun) Write(p []byte) (int, error) {
	if r.scope.isStopped() {
		return len(p), nil
	}
	return r.out.Write(p)
}

// record needs the lock.
func (r *testRun) record(name string, failed bool) {
	if r.report.Ran++; failed && !slices.Contains(r.report.Failed, name) {
		r.report.Failed = append(r.report.Failed, name)
	}
}

// begin has a top-level test recorded when it ends, and failed by a panic of its goroutines.
func (r *testRun) begin(t *testing.T) {
	outer, isOver := currentThread(), false
	inner := outer.fork(outer.scope, outer.spawned)
	inner.failTest = func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.record(t.Name(), true); !isOver {
			t.Fail()
		}
	}
	inner.adopt()
	t.Cleanup(func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		isOver = true
		r.record(t.Name(), t.Failed())
	})
}

// runTests goes by way of a first test, which prints nothing, to send the output of the rest to the cell.
func (r *testRun) runTests(tests []testing.InternalTest) {
	const opener = "·"
	all := []testing.InternalTest{{Name: opener, F: func(t *testing.T) {
		setTestFlag("v", r.Verbose)
		machine.RedirectTests(t, r, r.Verbose)
	}}}
	for _, test := range tests {
		all = append(all, testing.InternalTest{Name: test.Name, F: guardTest(func(t *testing.T) {
			r.begin(t)
			ExitIfStopped()
			test.F(t)
		})})
	}
	setTestFlag("v", false)
	asked := 0
	testing.RunTests(func(pattern, name string) (bool, error) {
		if name == opener { // -run asks first, and then -skip
			asked++
			return asked == 1, nil
		}
		return r.match(pattern, name)
	}, all)
}

func (r *testRun) selects(example string) bool {
	run, _, _ := strings.Cut(r.Run, "/")
	wanted, _ := r.match(run, example) // the patterns were checked
	skipped, _ := r.match(r.Skip, example)
	return wanted && (r.Skip == "" || !skipped)
}

func (r *testRun) runExample(example testing.InternalExample) {
	if r.Verbose {
		_, _ = fmt.Fprintf(r, "=== RUN   %s\n", example.Name)
	}
	began := time.Now()
	printed, fault := hearExample(example.F)
	got, want, heading := strings.TrimSpace(printed), strings.TrimSpace(example.Output), "want:"
	same := got == want
	if example.Unordered {
		same, heading = slices.Equal(slices.Sorted(strings.SplitSeq(got, "\n")), slices.Sorted(strings.SplitSeq(want, "\n"))), "want (unordered):"
	}
	if fault == "" && !same {
		fault = strings.Join([]string{"got:", got, heading, want}, "\n")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.record(example.Name, fault != ""); fault != "" {
		_, _ = fmt.Fprintf(r, "--- FAIL: %s (%.2fs)\n%s\n", example.Name, time.Since(began).Seconds(), fault)
	} else if r.Verbose {
		_, _ = fmt.Fprintf(r, "--- PASS: %s (%.2fs)\n", example.Name, time.Since(began).Seconds())
	}
}

// hearExample returns what f prints, and the report of its panic.
func hearExample(f func()) (printed, fault string) {
	var heard sharedText
	defer kernel{}.Tap(&heard, true)()
	defer func() {
		if value := recover(); value != nil {
			fault = panicEnding(value).Report()
		}
	}()
	f()
	return heard.String(), ""
}

// A sharedText is a strings.Builder for many goroutines.
type sharedText struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *sharedText) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *sharedText) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

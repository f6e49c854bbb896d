package rt

// A cell's tests run on the real testing.T. Left to itself, that would end the process
// at a panic or a Stop, and give the interpreter's lines in its messages.

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

func testingReplacements() map[string]any {
	all := map[string]any{
		"testing.Benchmark":     benchmark,
		"testing.Init":          initTesting,
		"testing.Main":          testMain,
		"testing.RunBenchmarks": runBenchmarks,
		"testing.RunExamples":   runExamples,
		"testing.RunTests":      runTests,
		"testing/synctest.Test": testInBubble,
		"(*testing.M).Run":      runTestMain,

		"(*testing.T).Run": func(t *testing.T, name string, f func(*testing.T)) bool {
			defer ExitIfStopped()
			return t.Run(name, guardTest(f))
		},
		"(*testing.B).Run": func(b *testing.B, name string, f func(*testing.B)) bool {
			defer ExitIfStopped()
			return b.Run(name, guardTest(f))
		},

		// T and B begin with the struct that has these, so a *T serves for both.
		"(*testing.common).Helper": markHelper,
		"(*testing.common).Cleanup": func(t *testing.T, f func()) {
			t.Cleanup(func() { guardTest(func(*testing.T) { f() })(t) })
		},
	}
	for name, then := range map[string]func(*testing.T){
		"Log": func(*testing.T) {}, "Error": (*testing.T).Fail, "Fatal": (*testing.T).FailNow, "Skip": (*testing.T).SkipNow,
	} {
		all["(*testing.common)."+name] = func(t *testing.T, a ...any) {
			logInTest(t, fmt.Sprintln(a...))
			then(t)
		}
		all["(*testing.common)."+name+"f"] = func(t *testing.T, format string, a ...any) {
			logInTest(t, fmt.Sprintf(format, a...))
			then(t)
		}
	}
	return all
}

// guardTest makes a panic, a Stop or any other early end of f a failure of its test.
func guardTest[T testing.TB](f func(T)) func(T) {
	return func(t T) {
		returned := false
		defer func() {
			switch value := recover(); {
			case value != nil:
				_, _ = fmt.Fprintln(t.Output(), panicEnding(value).Report())
			case returned || t.Skipped():
				return
			case !t.Failed():
				_, _ = fmt.Fprintln(t.Output(), "the test was ended by runtime.Goexit, or by FailNow or Fatal on another test's t")
			}
			t.FailNow()
		}()
		f(t)
		returned = true
	}
}

// testHelpers holds the functions that have called Helper in this run of the tests.
var testHelpers sync.Map

func helperKey(site *Site) any { return [2]any{site.Function, site.Position.Func} }

func markHelper(*testing.T) {
	for site := range userSites() {
		testHelpers.Store(helperKey(site), true)
		break
	}
}

func logInTest(t *testing.T, message string) {
	place := ""
	for site := range userSites() {
		place = site.Position.String() + ": "
		if _, isHelper := testHelpers.Load(helperKey(site)); !isHelper {
			break
		}
	}
	_, _ = fmt.Fprintln(t.Output(), place+strings.ReplaceAll(strings.TrimSuffix(message, "\n"), "\n", "\n    "))
}

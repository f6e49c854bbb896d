package tutorial

import (
	"reflect"
	"sync/atomic"
	"time"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/trial"
)

// A Trial is one run of an exercise's check, which ends at the first failure.
// Package trial has more that a check can use.
type Trial = trial.Trial

// An Outcome is what Trial.Run saw.
type Outcome = trial.Outcome

// Latencies is [trial.Latencies]: sets of n waiting times that end in different orders.
func Latencies(n int) [][]time.Duration { return trial.Latencies(n) }

// toDoCalls lets a check see whether the answer that it ran still calls ToDo.
var toDoCalls atomic.Int64

// ToDo marks an answer as not yet written. While the answer calls it, a [Check]
// that does not pass says "to do" and no more.
func ToDo() { toDoCalls.Add(1) }

// Check tries the learner's answer on several inputs and schedules, and shows
// what it found. An answer that loops, deadlocks or panics fails the exercise,
// not the cell.
func Check(id string, answers ...any) {
	theWorkbook().judge(id, byCheck, answers, func(e Exercise) verdict { return judgeCode(e, answers) })
}

func judgeCode(e Exercise, answers []any) verdict {
	if _, isPython := e.Check.(PythonCheck); isPython {
		return failed("This exercise is answered in Python, in a cell that begins with `%%%%python`.")
	}
	check := reflect.ValueOf(e.Check)
	args := make([]reflect.Value, check.Type().NumIn())
	if len(answers) != len(args)-1 {
		return failed("After the exercise's name, `tutorial.Check` needs %d more here, but was given %d.", len(args)-1, len(answers))
	}
	for i, answer := range answers {
		got, want := reflect.ValueOf(answer), check.Type().In(i+1)
		if answer == nil || !adaptable(got.Type(), want) {
			return wrongType(answer, want)
		}
		args[i+1] = adapt(got, want)
	}

	before := toDoCalls.Load()
	found := trial.Try(func(tr *Trial) {
		args[0] = reflect.ValueOf(tr)
		check.Call(args)
	})
	return verdictOnCode(e, found, toDoCalls.Load() != before)
}

// verdictOnCode says only "to do" of an answer that fails and still calls ToDo.
func verdictOnCode(e Exercise, found trial.Report, unwritten bool) verdict {
	v := verdictOn(found)
	switch {
	case v.status == statusPassed:
		v.explain(e.Explanation)
	case unwritten:
		return undone("Write your answer, delete the `tutorial.ToDo()` line, and run the cell again. Once that line is gone, this card says what the check finds.")
	}
	return v
}

func wrongType(answer any, want reflect.Type) verdict {
	v := failed("Your answer does not have the type that this exercise needs.").because(report.WrongType)
	v.table([]string{phrase.Text("Got"), phrase.Text("Wanted")}, []tableRow{{cells: []string{quoted(reflect.TypeOf(answer)), quoted(want)}}})
	if want.Kind() == reflect.Func {
		v.say("Keep the function's first line as it was, and pass its name without calling it.")
	}
	return v
}

package tutorial

import (
	"fmt"
	"testing"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/cellwatch"
	"github.com/loopbook/loopbook/loop"
)

// told runs f as the cell source, and returns the last event for the board, without its exercise.
func told(source string, f func()) (last report.Event) {
	report.Record = func(e report.Event) { last = e }
	defer func() { report.Record = nil }()
	end := cellwatch.Begin(source)
	if f != nil {
		cardOf(f)
	}
	end(f == nil)
	last.Exercise = report.Exercise{}
	return last
}

func expectTold(t *testing.T, got, want report.Event) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("the board is told\n%+v, not\n%+v", got, want)
	}
}

func TestTheBoardGetsNothingThatAnAnswerMade(t *testing.T) {
	const definition = `"It returned %q." "the length of %s" "It says " "It is upside down." f"It gave {got!r}, twice." "%v"`
	for _, test := range []struct {
		check func(tr *Trial, made string)
		want  report.Cause
	}{
		{func(tr *Trial, made string) { tr.Case("%s", made); tr.Fail("It returned %q.", made) }, report.Cause{Kind: report.Refused, Words: "It returned %q."}},
		{func(tr *Trial, made string) { tr.Fail(made+"%d", 1) }, report.Cause{Kind: report.Refused}},
		{func(tr *Trial, made string) { tr.Fail("It gave "+made+", twice.%s", "") }, report.Cause{Kind: report.Refused, Words: "It gave …, twice.…"}},
		{func(tr *Trial, made string) {
			tr.Suspect(true, "It says "+made)
			tr.Equal("the length of "+made, made, "")
		},
			report.Cause{Kind: report.Unequal, Words: "the length of …", Likely: "It says …"}},
		{func(tr *Trial, made string) {
			tr.Suspect(true, "It is upside down.")
			tr.Run(func(*loop.Task) error { panic(made) })
		},
			report.Cause{Kind: report.Panicked, Likely: "It is upside down."}},
	} {
		told(definition, func() { mustDefine(t, Exercise{ID: "private", Check: test.check}) })
		expectTold(t, told("answer", func() { Check("private", "SECRET") }), report.Event{Status: report.Failed, Cause: test.want})
	}
}

func TestTheBoardGetsOnlyWhatWasReadAsAGuess(t *testing.T) {
	mustDefine(t, Exercise{ID: "order", Output: []string{"A", "B"}})
	slip := report.Event{Status: report.Failed, Cause: report.Cause{Kind: report.Slip}}
	for guess, want := range map[string]report.Event{
		"": {Status: report.ToDo}, "b->a": {Status: report.Failed, Guess: "B\nA"}, "AB": {Status: report.Passed, Guess: "A\nB"}, "A SECRET": slip,
	} {
		expectTold(t, told("", func() { Predict("order", printing("A", "B"), guess) }), want)
	}
	expectTold(t, told("", func() { Predict("order", printing("SECRET"), "SECRET") }), report.Event{Status: report.Failed, Cause: report.Cause{Kind: report.Changed}})
	mustDefine(t, Exercise{ID: "pick", Choices: []Choice{{Text: "Yes", Right: true}, {Text: "No"}}})
	expectTold(t, told("", func() { Answer("pick", "no") }), report.Event{Status: report.Failed, Guess: "b"})
	expectTold(t, told("", func() { Answer("pick", "SECRET") }), slip)
}

func TestTheBoardCanTellWorkFromARerun(t *testing.T) {
	const starter = "func one() int { return 0 }\n"
	mustDefine(t, Exercise{ID: "one", Starter: starter, Hints: []string{"1"}, Check: func(tr *Trial, f func() int) { tr.Equal("it", f(), 1) }})
	wrong := func() { Check("one", func() int { return 0 }) }
	unequal := report.Cause{Kind: report.Unequal}
	expectTold(t, told(starter, wrong), report.Event{Status: report.ToDo})
	expectTold(t, told("edited", wrong), report.Event{Status: report.Failed, Edited: true, Cause: unequal})
	expectTold(t, told("edited", wrong), report.Event{Status: report.Failed, Cause: unequal})
	expectTold(t, told("again", func() { Check("one", func() int { ToDo(); return 0 }) }),
		report.Event{Status: report.ToDo, Edited: true, Cause: report.Cause{Kind: report.Unwritten}})
	expectTold(t, told(`tutorial.Check("one", `, nil), report.Event{Status: report.Failed, Edited: true, Cause: report.Cause{Kind: report.BrokenCell}})
	expectTold(t, told("", func() { Hint("one"); Hint("one") }), report.Event{Hints: 1})
	expectTold(t, told("", func() { Solution("one") }), report.Event{}) // it has none
}

func TestAHandedOutStarterIsUntouchedUntilOneOfItsCellsChanges(t *testing.T) {
	const answer, check = "func two() int { return 0 }", `tutorial.Check("two", two)`
	cellwatch.Sealed.Store(&cellwatch.Handout{Starters: map[string]string{"two": answer + "\n\n" + check}})
	mustDefine(t, Exercise{ID: "two", Check: func(tr *Trial, f func() int) { tr.Equal("it", f(), 2) }})
	cellwatch.Sealed.Store(nil)
	a, _ := theWorkbook().open("two")
	for declaring, want := range map[string]bool{answer: true, "func two() int { return 1 }": false} {
		told(declaring, func() {})
		if a.answerFuncs = []string{"two"}; a.isUntouched(check) != want {
			t.Errorf("after %s: untouched is not %v", declaring, want)
		}
	}
}

package board

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/internal/board/report"
)

func TestUntouchedRunAllIsNotStuck(t *testing.T) {
	c := newClass(t)
	an := c.student("An")
	an.send()
	c.expect("headcount", "1 here", "someone runs one. An")
	an.send(gets(firstGuess, report.ToDo, ""), gets(breakfast, report.ToDo, ""), report.Event{Exercise: breakfast, Hints: 1})
	c.pass(10, an)
	c.expect("help", "Nobody is stuck.")
	c.expect("hand", "0 of 1 guessed")
	c.expectRow("An", "breakfast", "todo|0|0|1|false||")
}

func TestTheLongestStuckIsHelpedFirst(t *testing.T) {
	c := newClass(t)
	an, ben, chi, dan, eve := c.student("An"), c.student("Ben"), c.student("Chi"), c.student("Dan"), c.student("Eve")
	for _, s := range []*student{ben, chi, dan} {
		s.send(fails(breakfast, report.Deadlocked))
	}
	eve.send(gets(firstGuess, report.Failed, "egg\nrice\ntea")) // her card has shown the answer
	c.pass(4, ben, chi, dan, eve)
	an.send(fails(breakfast, report.Deadlocked), fails(breakfast, report.Panicked))
	ben.send(report.Event{Exercise: breakfast, Hints: 2}, report.Event{Exercise: breakfast, Hints: 1}, report.Event{Exercise: breakfast, Solution: true})
	chi.send(gets(timers, report.Passed, ""))
	c.pass(3, an, ben, chi, eve)
	chi.send(fails(breakfast, report.Deadlocked), gets(timers, report.Passed, "")) // Run All

	want := "Help first 7 min Ben Make breakfast faster 2 hints, solution seen. The answer deadlocks. " +
		"3 min An Make breakfast faster The answer panics, or raises an exception."
	if got := c.text("help"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	c.expect("headcount", "4 here, 1 away")
	c.expect("hand", "0 of 5 passed, 4 failing", "The answer deadlocks. 4 3 now The answer panics")
	c.expectRow("Chi", "breakfast", "failed|1|4|0|false||The answer deadlocks.")

	c.pass(600)
	dan.send()
	c.expectRow("Dan", "breakfast", "failed|1|4|0|false||The answer deadlocks.")
	edited := fails(breakfast, report.Deadlocked)
	edited.Edited = true
	chi.send(edited)
	c.expect("help", "4 min Chi")
}

func TestLateEventsKeepTheirTimeOnAnyClock(t *testing.T) {
	for _, skew := range []time.Duration{0, 7 * time.Hour, -30 * 365 * 24 * time.Hour} {
		c := newClass(t)
		an := c.student("An")
		an.skew = skew
		c.pass(20)
		an.note(fails(breakfast, report.Endless))
		c.pass(12)
		an.send()
		c.expect("help", "12 min An")

		// The clock is set while an event waits.
		an.note(fails(timers, report.Endless))
		an.skew += 5 * time.Hour
		c.pass(1, an)
		c.expectRow("An", "timers", "failed|1|1|0|false||The answer does not end.")
	}
}

func TestOnlyFirstGuessesCountAndOnlyOnceRevealed(t *testing.T) {
	c := newClass(t)
	right, trap := gets(firstGuess, report.Passed, "tea\negg\nrice"), gets(firstGuess, report.Failed, "egg\nrice\ntea")
	c.student("An").send(trap, trap, right, right)
	c.student("Ben").send(fails(firstGuess, report.Slip), trap)
	c.student("Chi").send(right)
	c.student("Dan").send(report.Event{Exercise: firstGuess, Solution: true}, right)
	c.expect("hand", "3 of 4 guessed")
	for _, v := range []view{{}, {Instructor: true}, {Instructor: true, Named: true}} {
		if body := string(c.frame(v)); strings.Contains(body, "egg") || strings.Contains(body, "of 4 right") {
			t.Errorf("%+v shows the guesses too soon: %s", v, body)
		}
	}
	c.press("reveal=first-guess")
	c.expect("hand", "First guesses: 1 of 3 right egg rice tea 2 That is the order in which they start.", "tea egg rice 1")
	c.expectRow("An", "first-guess", "passed|2|0|0|false|egg, rice, tea|")
	c.press("conceal=first-guess")
	c.expect("hand", "The guesses are hidden")
}

func TestAPollShowsNobodysVerdict(t *testing.T) {
	c := newClass(t)
	c.student("An").send(gets(stopPolicy, report.Failed, "a"))
	c.student("Ben").send(gets(stopPolicy, report.Passed, "b"))
	c.expect("help", "An A web server")
	c.press("choose=stop-policy")
	c.expect("help", "Nobody is stuck.")
	if body := string(c.frame(view{Instructor: true, Named: true})); strings.Count(body, `<td class="guessed"`) != 2 {
		t.Errorf("the grid tells who is right: %s", body)
	}
	c.press("reveal=stop-policy")
	c.expect("hand", "all the work is done. 1 It means", "told to stop. 1", "never empty. 0")
}

func TestRareGuessesAreSummed(t *testing.T) {
	c := newClass(t)
	for i := range 9 {
		c.student("An").send(gets(firstGuess, report.Failed, fmt.Sprint("guess", i)))
	}
	c.press("reveal=first-guess")
	c.expect("hand", "0 of 9 right", "guess3 1 tea egg rice 0 Other guesses 5")
}

func TestLearnersOfOneNameStayApart(t *testing.T) {
	c := newClass(t)
	c.student("Hạ").send(gets(breakfast, report.Passed, ""))
	c.student(" ha\u0323 ").send(fails(breakfast, report.WrongType))
	c.student("Hạ (2)").send()
	c.expectRow("Hạ", "breakfast", "passed|1|0|0|false||")
	c.expectRow("hạ (2)", "breakfast", "failed|1|0|0|false||The answer has the wrong type.")
	c.expectRow("Hạ (2) (2)", "breakfast", "todo|0|0|0|false||")
	c.press("hide=1")
	c.expect("hand", "1 of 2 passed, 0 failing")
	c.press("unhide=")
	c.expect("hand", "1 of 3 passed, 1 failing")
}

func TestAnInstructorsExercisesOfOneIDStayApart(t *testing.T) {
	c := newClass(t)
	own := func(notebook, title string, place int) report.Event {
		return gets(report.Exercise{ID: "q", Own: true, Kind: report.Code, Notebook: notebook, Title: title, Place: place}, report.Passed, "")
	}
	c.student("An").send(own("monday", "Add", 1), own("tuesday", "Divide", 2), own("tuesday", "Multiply", 1))
	c.student("Ben").send(own("tuesday-Copy1", "Multiply", 1))
	c.expect("tiles", "1 Multiply 2 of 2 passed, 0 failing 2 Divide 1 of 2 passed")
}

package tutorial

import (
	"strings"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/phrase"
)

// Hint shows the hints for an exercise: one more at each call.
func Hint(id string) {
	w := theWorkbook()
	a, ok := w.open(id)
	if !ok {
		return
	}
	w.mu.Lock()
	a.hintsShown = min(a.hintsShown+1, len(a.Hints))
	hints := a.translated().Hints[:a.hintsShown]
	w.mu.Unlock()
	a.tell(report.Event{Hints: len(hints)})

	c := card{look: lookHelp, heading: phrase.Say("Hint %d of %d: %s", len(hints), len(a.Hints), a.title())}
	if len(a.Hints) == 0 {
		c.heading = phrase.Say("No hints: %s", a.title())
	}
	for i, hint := range hints {
		c.say("%d. %s", i+1, hint)
	}
	if len(hints) < len(a.Hints) {
		c.say("Run this cell again for the next hint.")
	} else {
		c.say("Still stuck? `tutorial.Solution(%q)` shows the answer.", id)
	}
	c.show(nil)
}

// Solution shows an answer to an exercise. It does not pass it for you.
func Solution(id string) {
	a, ok := theWorkbook().open(id)
	if !ok {
		return
	}
	a.tell(report.Event{Solution: a.Check == nil || a.Solution != ""})
	c := card{look: lookHelp, heading: phrase.Say("Solution: %s", a.title())}
	switch {
	case a.judgedBy() == byPredict:
		c.say("It prints %s.", quoted(strings.Join(a.Output, ", ")))
	case a.judgedBy() == byAnswer:
		for i, choice := range a.translated().Choices {
			if choice.Right {
				c.say("`%c` %s", choiceLetters[i], choice.Text)
				c.explain(choice.Why)
			}
		}
	case a.Solution == "":
		c.say("This exercise comes without a solution.")
	default:
		c.listing(a.translated().Solution)
	}
	c.explain(a.translated().Explanation)
	c.show(nil)
}

// Starter shows an exercise's cell as it first was, for a fresh start.
func Starter(id string) {
	a, ok := theWorkbook().open(id)
	if !ok {
		return
	}
	c := card{look: lookHelp, heading: phrase.Say("Starter: %s", a.title())}
	if a.Starter == "" {
		c.say("This exercise comes without a starter.")
	} else {
		c.listing(a.translated().Starter)
	}
	c.show(nil)
}

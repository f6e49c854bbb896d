package story

import (
	"strconv"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
)

// Each of these words one run's side of a difference, so that the other side reads otherwise.

func (r *run) sayOtherMark(p, other point) string {
	switch {
	case p.mark == nil:
		return say("First difference: nothing more is printed or noted here.")
	case p.mark.Kind == Printed:
		return say("First difference: line %d is %s.", p.mark.Number, excerpt(p.mark.whole, other.text()))
	}
	return say("First difference: it notes %s.", excerpt(p.mark.whole, other.text()))
}

func (r *run) sayOtherTime(p, other point) string {
	return say("Same order. First difference: %s comes at %s.", quote(p.mark.Text), timeBeside(p.beat.Start, other.beat.Start))
}

func (r *run) sayOtherWaiting(p, _ point) string {
	switch {
	case p.beat == nil:
		return say("This loop never waits.")
	case p.beat.Kind == Polling:
		return say("This loop waits by polling.")
	}
	return say("This loop waits by sleeping.")
}

func (r *run) sayOtherTurn(p, other point) string {
	if p.beat == nil {
		return say("First difference: there are no more turns here.")
	}
	at := Time(p.beat.Start)
	if other.beat != nil {
		at = timeBeside(p.beat.Start, other.beat.Start)
	}
	switch {
	case other.beat == nil || p.who != other.who || !p.simultaneous(other):
		return say("First difference: %s takes a turn at %s.", p.name, at)
	case p.beat.Blocked > 0 && other.beat.Blocked == 0:
		return say("First difference: %s blocks the loop at %s.", p.name, at)
	case p.beat.Outcome == Paused && p.beat.last == nil:
		return say("First difference: %s's turn at %s does not end in an await.", p.name, at)
	case p.beat.Outcome == Paused:
		return say("First difference: %s pauses at %s.", p.name, at)
	case p.beat.Outcome == Finished:
		return say("First difference: %s finishes at %s.", p.name, at)
	case p.beat.Outcome == Cancelled:
		return say("First difference: %s ends as cancelled at %s.", p.name, at)
	}
	return say("First difference: %s fails at %s with %s.", p.name, at, excerpt(p.text(), other.text()))
}

func sameOutput() string { return say("Same output.") }

func sayNoDifference(partial, sameEnding bool) string {
	switch {
	case partial:
		return say("No difference, as far as both runs were recorded.")
	case !sameEnding:
		return say("The runs differ only in how they end.")
	}
	return say("No difference: the same lines and turns, at the same times.")
}

// timeBeside rounds a time, unless it would then pass for the other.
func timeBeside(t, other time.Duration) string {
	if t != other && Time(t) == Time(other) {
		return phrase.Duration(t)
	}
	return Time(t)
}

// excerpt quotes enough of text to tell it from the other.
func excerpt(text, other string) string {
	if text == other || tidy(text, textWidth) != tidy(other, textWidth) {
		return quote(tidy(text, textWidth))
	}
	ours, theirs := []rune(text), []rune(other)
	same := 0
	for same < min(len(ours), len(theirs)) && ours[same] == theirs[same] {
		same++
	}
	const context = 20
	if same > context {
		text = "…" + string(ours[same-context:])
	}
	return tidy(strconv.Quote(text), textWidth) // which shows a tab, or a control character
}

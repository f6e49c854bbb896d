package tutorial

import (
	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/trial"
)

// verdictMIME marks the form of a verdict that `loopbook grade` reads.
const verdictMIME = "application/vnd.loopbook.check+json"

type status string

const (
	statusToDo   status = "todo"
	statusFailed status = "failed"
	statusPassed status = "passed"
)

func (s status) look() look {
	switch s {
	case statusPassed:
		return lookRight
	case statusFailed:
		return lookWrong
	}
	return lookOpen
}

func (s status) label() string {
	switch s {
	case statusPassed:
		return phrase.Text("✓ Passed")
	case statusFailed:
		return phrase.Text("✗ Not yet")
	}
	return phrase.Text("○ To do")
}

// A verdict is the outcome of one attempt: a sentence, and a card that opens with it.
type verdict struct {
	status  status
	summary string
	guess   string       // for the board, if one could be read
	cause   report.Cause // for the board
	run     *loop.Trace  // is drawn under the card
	card
}

func newVerdict(s status, format string, args ...any) verdict {
	v := verdict{status: s, summary: phrase.Say(format, args...)}
	v.say("%s", v.summary)
	return v
}

func passed(format string, args ...any) verdict { return newVerdict(statusPassed, format, args...) }
func failed(format string, args ...any) verdict { return newVerdict(statusFailed, format, args...) }
func undone(format string, args ...any) verdict { return newVerdict(statusToDo, format, args...) }

// because gives a failure its kind of cause.
func (v verdict) because(kind string) verdict {
	v.cause.Kind = kind
	return v
}

// verdictOn words what a check found.
func verdictOn(found trial.Report) verdict {
	f := found.Failure
	if f == nil {
		v := passed("That is right.")
		if found.Cases > 1 {
			v = passed("Right in all %d cases.", found.Cases)
		}
		if found.Schedules > 1 {
			v.say("The check tried %s schedules.", phrase.Number(found.Schedules))
		}
		for _, remark := range found.Remarks {
			v.say("Worth knowing: %s", remark)
		}
		return v
	}

	if f.Unanswered {
		return undone("%s", f.Problem)
	}
	v := failed("%s", f.Problem)
	if f.Input != "" {
		v = failed("Tried %s. %s", f.Input, f.Problem)
	}
	v.cause = report.Cause{Kind: f.Kind, Words: f.Words, Likely: f.Cause}
	if f.Difference != nil {
		v.contrast("Got", "Wanted", f.Difference)
	}
	if f.Detail != "" {
		v.listing(firstLines(phrase.Shown(f.Detail), 30))
	}
	v.explain(f.How)
	if f.Cause != "" {
		v.say("Likely cause: %s", phrase.Text(f.Cause))
	}
	if found.Printed != "" {
		v.say("Printed during the check:")
		v.listing(firstLines(found.Printed, 12))
	}
	if v.run = f.Run; v.run != nil {
		v.say("The picture below shows that run.")
	}
	return v
}

func (v verdict) show(e Exercise) {
	v.look = v.status.look()
	v.heading = v.status.label() + ": " + e.Title
	if v.status != statusPassed && len(e.Hints) > 0 {
		v.say("For a hint, run `tutorial.Hint(%q)` in a new cell.", e.ID)
	}
	v.card.show(map[string]any{
		verdictMIME: map[string]any{"exercise": e.ID, "status": string(v.status), "message": v.summary},
	})
	if v.run != nil {
		Draw(v.run)
	}
}

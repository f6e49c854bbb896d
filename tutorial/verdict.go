package tutorial

import "fmt"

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
		return "✓ Passed"
	case statusFailed:
		return "✗ Not yet"
	}
	return "○ To do"
}

// A verdict is the outcome of one attempt: a sentence, and a card that opens with it.
type verdict struct {
	status  status
	summary string
	card
}

func newVerdict(s status, format string, args ...any) verdict {
	v := verdict{status: s, summary: fmt.Sprintf(format, args...)}
	v.say("%s", v.summary)
	return v
}

func passed(format string, args ...any) verdict { return newVerdict(statusPassed, format, args...) }
func failed(format string, args ...any) verdict { return newVerdict(statusFailed, format, args...) }
func undone(format string, args ...any) verdict { return newVerdict(statusToDo, format, args...) }

func (v verdict) show(e Exercise) {
	v.look = v.status.look()
	v.heading = v.status.label() + ": " + e.Title
	if v.status != statusPassed && len(e.Hints) > 0 {
		v.say("For a hint, run `tutorial.Hint(%q)` in a new cell.", e.ID)
	}
	v.card.show(map[string]any{
		verdictMIME: map[string]any{"exercise": e.ID, "status": string(v.status), "message": v.summary},
	})
}

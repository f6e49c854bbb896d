package page

import (
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

// A labelSet is the words around a picture.
type labelSet struct {
	Stepper         string `json:"stepper"`
	Back            string `json:"back"`
	Next            string `json:"next"`
	Ready           string `json:"ready"`
	Timers          string `json:"timers"`
	Waiting         string `json:"waiting"`
	Shared          string `json:"shared"`
	Output          string `json:"output"`
	None            string `json:"none"`
	AsText          string `json:"asText"`
	AsTextUntrusted string `json:"-"`
}

func labelsFor(goroutines bool) labelSet {
	l := labelSet{
		Stepper: phrase.Text("Stepper"), Back: phrase.Text("‹ Back"), Next: phrase.Text("Step ›"),
		Ready: phrase.Text("Ready queue"), Timers: phrase.Text("Timers"), Waiting: phrase.Text("Waiting"), Shared: phrase.Text("Locks and queues"), Output: phrase.Text("Output so far"), None: phrase.Text("none"),
		AsText: phrase.Text("As text"), AsTextUntrusted: phrase.Text("As text. Run this cell to step through it."),
	}
	if goroutines {
		l.Ready, l.Shared = phrase.Text("Can run, in any order"), phrase.Text("Shared")
	}
	return l
}

func stepCount(n int) string { return phrase.Count(n, "step") }

func stepPlace(step, of int, at time.Duration) string {
	return phrase.Say("step %d of %d, at %s", step, of, story.Time(at))
}

func heading(title string) string {
	if title == "" {
		return phrase.Text("Timeline")
	}
	return phrase.Say("Timeline: %s", title)
}

func firstDifference() string { return phrase.Text("(This is the first difference.)") }

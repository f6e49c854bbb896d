package page

import (
	"fmt"
	"time"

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

var labels = labelSet{
	Stepper: "Stepper", Back: "‹ Back", Next: "Step ›",
	Ready: "Ready queue", Timers: "Timers", Waiting: "Waiting", Shared: "Locks and queues", Output: "Output so far", None: "none",
	AsText: "As text", AsTextUntrusted: "As text. Run this cell to step through it.",
}

func labelsFor(goroutines bool) labelSet {
	l := labels
	if goroutines {
		l.Ready, l.Shared = "Can run, in any order", "Shared"
	}
	return l
}

func stepCount(n int) string {
	if n == 1 {
		return "1 step"
	}
	return fmt.Sprintf("%d steps", n)
}

func stepPlace(step, of int, at time.Duration) string {
	return fmt.Sprintf("step %d of %d, at %s", step, of, story.Time(at))
}

func heading(title string) string {
	if title == "" {
		return "Timeline"
	}
	return fmt.Sprintf("Timeline: %s", title)
}

const firstDifference = "(This is the first difference.)"

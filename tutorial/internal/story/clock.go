package story

import (
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
)

// A clock turns the times of a run into those that a picture shows. The virtual
// clock's are exact. The real clock's are late by a little that differs in every
// run, so they are shown as the program asked for them while that is near the truth.
type clock struct {
	exact bool
	now   time.Duration
}

// follow moves on to about the time measured, and prefers the time expected.
func (c *clock) follow(measured, expected time.Duration) {
	expected = max(expected, c.now)
	switch {
	case c.exact:
		c.now = measured
	case near(measured, expected):
		c.now = expected
	default:
		c.jump(measured)
	}
}

// jump moves on to a time that nothing had foretold.
func (c *clock) jump(measured time.Duration) {
	if !c.exact {
		measured = rounded(measured)
	}
	c.now = max(c.now, measured)
}

// due is when a timer goes off that is set now, perhaps late in a long turn.
func (c clock) due(set *trace.Event) time.Duration {
	if c.exact {
		return set.Due
	}
	c.follow(set.Time, 0)
	return max(c.now+set.Length, set.Length) // the sum may overflow
}

func near(a, b time.Duration) bool { return (a - b).Abs() <= 25*time.Millisecond+max(a, b)/40 }

// rounded keeps two digits or so, and leans down: real waits run over, not short.
func rounded(d time.Duration) time.Duration {
	unit := time.Millisecond
	switch {
	case d >= 10*time.Second:
		unit = 500 * time.Millisecond
	case d >= time.Second:
		unit = 50 * time.Millisecond
	case d >= 100*time.Millisecond:
		unit = 10 * time.Millisecond
	}
	return (d + unit/4).Truncate(unit)
}

// Time writes a time with at most four digits that count, or to the second if it is long.
func Time(d time.Duration) string {
	unit := time.Nanosecond
	for d/unit >= 10_000 && unit < time.Second {
		unit *= 10
	}
	return phrase.Duration(d.Round(unit))
}

package host

import (
	"context"
	"errors"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
)

// A Budget bounds code that may never return. Work is counted in steps and not
// in seconds, so that a slow machine gives the same outcome as a fast one.
type Budget struct {
	// Steps is how much the code may do. A call is ten steps, and so is a turn of
	// a loop that has a call in it. A turn of any other loop is one.
	Steps int
	// Wait is how long, in all, it may be blocked in real time.
	Wait time.Duration
}

// A Meter runs code on a budget.
type Meter interface {
	// Spend is [Limiter.Limit] with a budget in place of a time. Past the budget
	// the error is an [*Overrun]. Where the meter cannot stop f, it cancels f's context.
	Spend(b Budget, f func(context.Context)) error
}

// Steps is the kernel's meter. Compiled code has no steps to count, so without
// a kernel all of its time counts as waiting.
var Steps Meter = plain{}

// An Overrun is the error of code that was stopped at the end of its budget.
type Overrun struct {
	Budget  Budget
	Blocked bool     // it ran out of time to wait, and not of steps
	At      Position // where it was, if that is known
}

func (o *Overrun) Error() string {
	text := phrase.Sprintf("still running after %d steps", o.Budget.Steps)
	if o.Blocked {
		text = phrase.Sprintf("still running after %v of real time", o.Budget.Wait)
	}
	if o.At.Line != 0 {
		text += phrase.Sprintf(", at %v", o.At)
	}
	return text
}

func (plain) Spend(b Budget, f func(context.Context)) error {
	ctx, cancel := context.WithTimeout(context.Background(), b.Wait)
	defer cancel()
	const windDown = time.Second
	err := Limits.Limit(b.Wait+windDown, func() { f(ctx) })
	if ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded) {
		return &Overrun{Budget: b, Blocked: true}
	}
	return err
}

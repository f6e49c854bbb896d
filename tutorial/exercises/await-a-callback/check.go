// Package awaitacallback checks the exercise await-a-callback.
package awaitacallback

import (
	"sync/atomic"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/trial"
)

type collecting = func(t *loop.Task, order func(ring func(pizza string, err error))) (string, error)

// Check wants one order, a task that waits without polling until the callback
// comes, and the callback's pizza or error.
//
// The kitchen takes turns of the loop, not time: the virtual clock cannot jump
// while an answer waits inside loop.Blocking.
func Check(tr *trial.Trial, collectPizza collecting) {
	blocks := false // whether the answer uses loop.Blocking
	for _, test := range []struct {
		turns int
		pizza string
		err   error
	}{{200, "margherita", nil}, {1, "funghi", nil}, {30, "", trial.ErrOutOfOrder}, {30, "marinara", nil}} {
		tr.Case("a callback that comes after %d turns of the loop, with `(%q, %v)`", test.turns, test.pizza, test.err)
		var ordered, rung atomic.Bool // by an answer's goroutine, perhaps
		var pizza string
		looks, wokenByTimer := 0, false
		run := tr.RunWith(func(t *loop.Task) (err error) {
			l := t.Loop()
			pizza, err = collectPizza(t, func(ring func(string, error)) {
				if ordered.Swap(true) {
					tr.Fail("`order` was called twice, so two pizzas are on their way.")
				}
				afterTurns(l, test.turns, func() {
					rung.Store(true)
					ring(test.pizza, test.err)
				})
			})
			switch {
			case !ordered.Load():
				tr.Fail("It returned, and had not called `order`.")
			case !rung.Load():
				tr.Fail("It returned `(%q, %v)` before the callback had come.", pizza, err)
			}
			return err
		}, loop.Observe(func(e loop.TraceEvent) {
			if e.Kind == loop.TaskResumed && !rung.Load() {
				looks++
			}
			wokenByTimer = wokenByTimer || e.Kind == loop.TimerFired
			blocks = blocks || e.Wait.Kind == "thread"
		}))

		const aFew = 10
		if looks > aFew {
			tr.Fail("It does not wait: it took %d turns while the pizza was being made.", looks)
		}
		if wokenByTimer {
			tr.Fail("It went on waiting after the callback had come, and returned at %v, after a timer.", run.Elapsed)
		}
		if test.err == nil {
			tr.Equal("the pizza", pizza, test.pizza)
			tr.Equal("the error", run.Err, nil)
		} else {
			tr.Reported(run.Err, test.err)
		}
	}
	if !blocks { // work on a goroutine may not survive a callback that comes too late
		remarkOnCancellation(tr, collectPizza)
	}
}

// The page comes before cancellation is taught, so to lose one is no mistake yet.
func remarkOnCancellation(tr *trial.Trial, collectPizza collecting) {
	tr.Case("a task that is cancelled before the callback comes")
	run := tr.Run(func(t *loop.Task) error {
		var rung loop.Event
		l := t.Loop()
		_, err := collectPizza(t, func(ring func(string, error)) {
			afterTurns(l, 5, func() { t.Cancel() })
			afterTurns(l, 30, func() {
				rung.Set()
				ring("margherita", nil)
			})
		})
		_ = t.Await(rung.Wait) // so that whatever waits for the callback is let go
		return err
	})
	if run.Err == nil {
		tr.Remark("The await itself can return an error too, when its task is called off, and your answer does not pass that on. Notebook 04 shows why it matters.")
	}
}

func afterTurns(l *loop.EventLoop, turns int, f func()) {
	if turns == 0 {
		f()
		return
	}
	l.CallSoon(func() { afterTurns(l, turns-1, f) })
}

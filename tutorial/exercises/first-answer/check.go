// Package firstanswer checks the exercise first-answer.
package firstanswer

import (
	"slices"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/trial"
)

// Check wants a return at the first answer, and nothing left running, even when
// firstAnswer is itself cancelled. The loser need only have been told to stop.
func Check(tr *trial.Trial, firstAnswer func(t *loop.Task, mirrorA, mirrorB loop.Coro) error) {
	// race cancels firstAnswer once patience has run out.
	race := func(waits []time.Duration, patience time.Duration) (d *trial.Diary, err error) {
		d = tr.NewDiary()
		err = tr.Run(func(t *loop.Task) error {
			err := t.Await(trial.CancelAfter(patience, func(t *loop.Task) error {
				return firstAnswer(t, d.Job("mirrorA", waits[0], nil), d.Job("mirrorB", waits[1], nil))
			}))
			tr.Equal("when it returned", t.Loop().Now(), min(slices.Min(waits), patience))

			// This pause lets those that were cancelled end.
			if t.Await(loop.Sleep(time.Nanosecond)) != nil {
				tr.Fail("`firstAnswer` cancelled `t`, the task that runs it, so its caller's next await failed.")
			}
			for _, task := range t.Loop().Tasks() {
				if task != t {
					tr.Fail("`firstAnswer` has returned, and the task `%s` is still running.", task.Name())
				}
			}
			return err
		}).Err
		return d, err
	}

	const s, uneven = time.Second, 1234567 * time.Microsecond
	for _, waits := range [][]time.Duration{{s, 2 * s}, {2 * s, s}, {9 * s, uneven}, {uneven, time.Hour}, {s, s}, {2 * time.Hour, time.Hour}} {
		tr.Case("mirrors that answer after %v", waits)
		d, err := race(waits, 24*time.Hour)
		if !d.Has("mirrorA ends") && !d.Has("mirrorB ends") {
			tr.Fail("It returned, and neither mirror had answered.")
		}
		tr.Equal("the error", err, nil)
	}

	tr.Case("mirrors that answer after 5s and 6s, and a `firstAnswer` that is itself cancelled after 1s")
	_, err := race([]time.Duration{5 * s, 6 * s}, s)
	tr.Reported(err, loop.ErrCancelled)
}

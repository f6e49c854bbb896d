// Package loseanupdate checks the exercise lose-an-update.
package loseanupdate

import (
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/trial"
)

// Check wants a deposit that is right alone, and loses money beside another on
// at least one schedule.
func Check(tr *trial.Trial, deposit func(t *loop.Task, balance *int, amount int, approve loop.Coro) error) {
	for _, balance := range []int{100, 0, 1234} {
		for _, amount := range []int{10, 25, 10} {
			tr.Case("one deposit of %d alone, into %d", amount, balance)
			d, want := tr.NewDiary(), balance+amount
			run := tr.Run(func(t *loop.Task) error {
				err := deposit(t, &balance, amount, d.Job("approve", time.Second, nil))
				if !d.Has("approve ends") {
					tr.Fail("It returned without having waited for `approve`. The starter waits for it.")
				}
				tr.Equal("the balance", balance, want)
				return err
			})
			tr.Equal("the error", run.Err, nil)
		}
	}

	tr.Case("one deposit alone, with an error from `approve`")
	balance := 100
	run := tr.Run(func(t *loop.Task) error {
		return deposit(t, &balance, 10, tr.NewDiary().Job("approve", time.Second, trial.ErrOutOfOrder))
	})
	tr.Reported(run.Err, trial.ErrOutOfOrder)
	if balance != 100 {
		tr.Remark("Your deposit changes the balance even when `approve` fails.")
	}

	tr.Case("deposits of 10 and 25 together, into 100")
	schedules := 0
	for _, headStart := range []time.Duration{0, time.Second / 2, time.Second, 3 * time.Second / 2} {
		for _, waits := range trial.Latencies(2) {
			balance := 100
			first := func(t *loop.Task) error { return deposit(t, &balance, 10, loop.Sleep(waits[0])) }
			second := func(t *loop.Task) error {
				if headStart > 0 {
					_ = t.Await(loop.Sleep(headStart))
				}
				return deposit(t, &balance, 25, loop.Sleep(waits[1]))
			}
			// A deposit that returns an error has not lost its money.
			if run := tr.Run(loop.Gather(first, second)); run.Err == nil && balance < 135 {
				return
			}
			schedules++
		}
	}
	tr.Fail("No money was lost, on any of %d schedules.", schedules)
}

// Package lockit checks the exercise lock-it.
package lockit

import (
	"fmt"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/trial"
)

type booking = func(t *loop.Task, lock *loop.Lock, seats *int, pay loop.Coro) error

// A buyer tries to book one seat.
type buyer struct {
	payment  time.Duration
	declined error         // what the payment returns
	patience time.Duration // after which the buyer is cancelled; 0 for never
}

// Check wants each seat sold once and paid for once, and the lock given back
// by its holder alone, whichever way a booking ends.
func Check(tr *trial.Trial, bookSeat booking) {
	const s = time.Second
	sell := func(seats int, buyers ...buyer) int { return sell(tr, bookSeat, seats, buyers) }

	tr.Case("one seat, and one buyer")
	tr.Equal("the number of bookings", sell(1, buyer{payment: s}), 1)
	tr.Case("no seat, and one buyer")
	sell(0, buyer{payment: s})
	tr.Case("one seat, and one buyer, whose payment fails")
	sell(1, buyer{payment: s, declined: trial.ErrOutOfOrder})
	tr.Case("one seat, and one buyer, who is cancelled while paying")
	sell(1, buyer{payment: 5 * s, patience: s})

	for seats := 1; seats <= 4; seats++ {
		for _, waits := range trial.Latencies(3) {
			tr.Case("`*seats` = %d, and three buyers whose payments take %v", seats, waits)
			tr.Equal("the number of bookings", sell(seats, buyer{payment: waits[0]}, buyer{payment: waits[1]}, buyer{payment: waits[2]}), min(seats, 3))
		}
	}

	tr.Case("one seat, and two buyers, of whom the first one's payment fails")
	if sell(1, buyer{payment: s, declined: trial.ErrOutOfOrder}, buyer{payment: s}) == 0 {
		tr.Remark("A buyer is turned away while another is paying for the last seat, although that payment may yet fail. Holding the lock through the payment would make them wait and see.")
	}
	tr.Case("one seat, and two buyers whose payments take 5s, of whom the second is cancelled after 1s")
	sell(1, buyer{payment: 5 * s}, buyer{payment: 5 * s, patience: s})
	for seats := 1; seats <= 3; seats++ {
		tr.Case("`*seats` = %d, and three buyers whose payments take 5s, of whom the second is cancelled after 1s", seats)
		if sell(seats, buyer{payment: 5 * s}, buyer{payment: 5 * s, patience: s}, buyer{payment: 5 * s}) == 0 {
			tr.Fail("Nobody got a seat.")
		}
	}
}

// sell lets the buyers book together, judges what holds for every sale, and
// returns the number of bookings.
func sell(tr *trial.Trial, bookSeat booking, seats int, buyers []buyer) (sold int) {
	var lock loop.Lock
	d, left := tr.NewDiary(), seats
	var tasks []loop.Coro
	for i, b := range buyers {
		payment := fmt.Sprint("payment ", i+1)
		pay := func(t *loop.Task) error {
			if b.patience > 0 && t.Loop().Now() >= b.patience {
				tr.Fail("Buyer %d was cancelled at %v, and then began to pay.", i+1, b.patience)
			}
			return t.Await(d.Job(payment, b.payment, b.declined))
		}
		book := func(t *loop.Task) error { return bookSeat(t, &lock, &left, pay) }
		if b.patience > 0 {
			book = trial.CancelAfter(b.patience, book)
		}
		tasks = append(tasks, loop.Named(fmt.Sprint("buyer ", i+1), func(t *loop.Task) error {
			keptWaiting := false // by another buyer's lock, until cancelled
			if b.patience > 0 {
				t.Loop().CallLater(b.patience-1, func() { keptWaiting = lock.Locked() && !d.Has(payment+" starts") })
			}
			err := t.Await(book)
			switch paid := d.Has(payment+" ends") && b.declined == nil; {
			case b.patience > 0 && t.Loop().Now() > b.patience:
				tr.Fail("Buyer %d was cancelled at %v, and went on until %v.", i+1, b.patience, t.Loop().Now())
			case keptWaiting && !lock.Locked():
				tr.Fail("Buyer %d was cancelled while waiting for the lock, and released it, although another buyer held it.", i+1)
			case err == nil && !paid:
				tr.Fail("`bookSeat` returned no error to buyer %d, who had not paid.", i+1)
			case err != nil && paid:
				tr.Fail("Buyer %d paid, and was then given the error %q.", i+1, err)
			case paid:
				sold++
			}
			return nil
		}))
	}
	tr.Run(loop.Gather(tasks...))

	if sold > seats {
		tr.Fail("More seats were sold than there are: %d of %d.", sold, seats)
	}
	tr.Equal("the seats left", left, seats-sold)
	if lock.Locked() {
		tr.Fail("`bookSeat` has returned, and the lock is still held. The next buyer would wait for ever.")
	}
	return sold
}

// Package stocktheshelf checks the exercise stock-the-shelf.
package stocktheshelf

import (
	"errors"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/trial"
)

type stocking = func(t *loop.Task, shelf *loop.Queue[int], loaves int, bake loop.Async[int]) error

// A day is one run of the bakery.
type day struct {
	room, loaves   int
	baking, eating time.Duration
	burnt          int           // the loaf whose baking fails; 0 for none
	closing        time.Duration // when the baker is cancelled; 0 for never
}

// Check wants every loaf to reach the customer in order, the baker never more
// than a shelf ahead, and the shelf shut down whichever way the baking ends.
func Check(tr *trial.Trial, stock stocking) {
	const s = time.Second
	for _, d := range []day{
		{room: 2, loaves: 1, baking: s, eating: s},
		{room: 2, loaves: 6, baking: s, eating: 10 * s},
		{room: 1, loaves: 4, baking: s, eating: 10 * s},
		{room: 3, loaves: 5, baking: 10 * s, eating: s},
		{room: 2},
	} {
		tr.Case("`loaves` = %d and room for %d, where a loaf takes %v to bake and %v to eat", d.loaves, d.room, d.baking, d.eating)
		got, err := d.run(tr, stock)
		tr.Equal("the loaves that the customer got", got, upTo(d.loaves))
		tr.Equal("the error", err, nil)
	}

	tr.Case("five loaves, of which the third fails to bake")
	got, err := day{room: 2, loaves: 5, baking: s, eating: 10 * s, burnt: 3}.run(tr, stock)
	tr.Reported(err, trial.ErrOutOfOrder)
	tr.Equal("the loaves that the customer got", got, upTo(2))

	for loaves := 2; loaves <= 3; loaves++ {
		tr.Case("a baker who is cancelled while waiting to put loaf 2 of %d on a full shelf", loaves)
		got, err = day{room: 1, loaves: loaves, baking: s, eating: 10 * s, closing: 5 * s}.run(tr, stock)
		tr.Reported(err, loop.ErrCancelled)
		tr.Equal("the loaves that the customer got", got, upTo(1))
	}
}

// run returns the loaves that the customer got, and the baker's error.
func (d day) run(tr *trial.Trial, stock stocking) (got []int, err error) {
	shelf, begun := loop.NewQueue[int](d.room), 0
	bake := func(t *loop.Task) (int, error) {
		if begun > len(got)+shelf.Len() {
			tr.Fail("Loaf %d was begun before loaf %d was on the shelf.", begun+1, begun)
		}
		if begun == d.loaves {
			tr.Fail("It began loaf %d, which is one too many.", begun+1)
		}
		if begun++; begun == d.burnt {
			return 0, trial.ErrOutOfOrder
		}
		return begun, t.Await(loop.Sleep(d.baking))
	}
	baker := func(t *loop.Task) error { return stock(t, shelf, d.loaves, bake) }
	if d.closing > 0 {
		baker = trial.CancelAfter(d.closing, baker)
	}
	customer := func(t *loop.Task) error {
		for {
			if err := t.Await(loop.Sleep(d.eating)); err != nil {
				return err
			}
			loaf, err := loop.Await(t, shelf.Get)
			if err != nil {
				return err
			}
			got = append(got, loaf)
		}
	}
	tr.Run(func(t *loop.Task) error {
		waiting := t.Spawn(customer, loop.WithName("customer"))
		err = t.Await(baker)
		if !errors.Is(t.Await(loop.WaitFor(time.Hour, loop.Join(waiting))), loop.ErrQueueShutDown) {
			tr.Fail("`stock` has returned, and the shelf is not shut down. The customer would wait for ever.")
		}
		return nil
	})
	return got, err
}

func upTo(n int) (numbers []int) {
	for i := range n {
		numbers = append(numbers, i+1)
	}
	return numbers
}

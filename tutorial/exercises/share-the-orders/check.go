// Package sharetheorders checks the exercise share-the-orders.
package sharetheorders

import (
	"slices"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/trial"
)

type serving = func(t *loop.Task, orders *loop.Queue[int], cooks int, cook func(order int) loop.Coro) error

// An evening is one run of the kitchen. Its orders are numbered from 1.
type evening struct {
	cooks   int
	takes   []time.Duration // to cook each order
	gap     time.Duration   // between arrivals; with 0 all are there at the start
	spoilt  int             // the order that fails; 0 for none
	closing time.Duration   // when serve is cancelled; 0 for never

	ready    []int // when serve returned
	busiest  int
	workedOn bool // an order was cooked after that
}

// Check wants each order cooked once, by whichever of the cooks is free, until
// the queue is shut down and empty.
func Check(tr *trial.Trial, serve serving) {
	const s = time.Second
	for _, c := range []struct {
		evening
		busiest int
		length  time.Duration
	}{
		{evening{cooks: 1, takes: []time.Duration{s, s}}, 1, 2 * s},
		{evening{cooks: 2, takes: []time.Duration{s, s, s, s}}, 2, 2 * s},
		{evening{cooks: 2, takes: []time.Duration{4 * s, s, s, s, s}}, 2, 4 * s},
		{evening{cooks: 3, takes: []time.Duration{s, 2 * s, 3 * s, 2 * s, s}}, 3, 3 * s},
		{evening{cooks: 4, takes: []time.Duration{s, s}}, 2, s},
		{evening{cooks: 2, takes: []time.Duration{s, s, s}, gap: 5 * s}, 1, 16 * s},
		{evening{cooks: 2}, 0, 0},
	} {
		tr.Case("`cooks` = %d, and orders that take %v and come %v apart", c.cooks, c.takes, c.gap)
		run := c.run(tr, serve)
		tr.Equal("the error", run.Err, nil)
		var all []int
		for i := range c.takes {
			all = append(all, i+1)
		}
		tr.Equal("the orders that were ready when `serve` returned", c.ready, all)
		tr.Equal("the most orders that were cooked at once", c.evening.busiest, c.busiest)
		tr.Equal("how long it took", run.Elapsed, c.length)
	}

	for spoilt := 1; spoilt <= 3; spoilt++ {
		tr.Case("two cooks and three orders, where order %d fails", spoilt)
		e := evening{cooks: 2, takes: []time.Duration{s, 2 * s, 3 * s}, spoilt: spoilt}
		tr.Reported(e.run(tr, serve).Err, trial.ErrOutOfOrder)
		e.remarkOnStrays(tr)
	}

	tr.Case("two cooks who are cancelled while they wait for an order")
	e := evening{cooks: 2, takes: []time.Duration{s}, gap: time.Minute, closing: s}
	run := e.run(tr, serve)
	tr.Reported(run.Err, loop.ErrCancelled)
	tr.Equal("when `serve` returned", run.Elapsed, s)
	e.remarkOnStrays(tr)
}

// The page does not say what becomes of the other cooks, so this is no mistake.
func (e *evening) remarkOnStrays(tr *trial.Trial) {
	if e.workedOn {
		tr.Remark("After `serve` has returned an error, another cook can go on working, with nobody waiting. A `loop.Group` would cancel the others.")
	}
}

func (e *evening) run(tr *trial.Trial, serve serving) trial.Outcome {
	orders, cooking := loop.NewQueue[int](0), 0
	var done []int
	cook := func(order int) loop.Coro {
		return func(t *loop.Task) error {
			if order < 1 || order > len(e.takes) {
				tr.Fail("`cook` was given %d, which is not one of the orders.", order)
			}
			cooking++
			defer func() { cooking-- }()
			e.busiest = max(e.busiest, cooking)
			if err := t.Await(loop.Sleep(e.takes[order-1])); err != nil {
				return err
			}
			if order == e.spoilt {
				return trial.ErrOutOfOrder
			}
			done = append(done, order)
			return nil
		}
	}
	kitchen := func(t *loop.Task) error { return serve(t, orders, e.cooks, cook) }
	if e.closing > 0 {
		kitchen = trial.CancelAfter(e.closing, kitchen)
	}
	var returnedAt time.Duration
	run := tr.Run(func(t *loop.Task) error {
		t.Spawn(e.takeOrders(orders), loop.WithName("guests"))
		err := t.Await(kitchen)
		e.ready, returnedAt = slices.Sorted(slices.Values(done)), t.Loop().Now()
		if err != nil {
			_ = t.Await(loop.Sleep(time.Hour))
			e.workedOn = len(done) > len(e.ready)
		}
		return err
	})
	run.Elapsed = returnedAt
	return run
}

func (e *evening) takeOrders(orders *loop.Queue[int]) loop.Coro {
	return func(t *loop.Task) error {
		defer orders.Shutdown(false)
		for i := range e.takes {
			if err := t.Await(loop.Sleep(e.gap)); err != nil {
				return err
			}
			if t.Await(orders.Put(i+1)) != nil {
				break // the answer has shut the queue down, and will be judged by what it cooked
			}
		}
		return nil
	}
}

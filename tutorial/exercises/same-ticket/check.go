// Package sameticket checks the exercise same-ticket.
package sameticket

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable"
	"github.com/loopbook/loopbook/tutorial/trial"
)

type raffleFunc = func(t *loop.Task, draw func() int, announce func(ticket int) loop.Coro) (int, error)

// Check wants a winner who was drawn and announced, and who stays the same
// through a replay and through a crash at any checkpoint.
func Check(tr *trial.Trial, raffle raffleFunc) {
	store := tr.NewStore()
	tickets := 0
	open := func() *stall {
		tickets += 100
		return &stall{tr: tr, store: store, raffle: raffle, id: fmt.Sprint("raffle-", tickets), first: tickets + 1}
	}

	tr.Case("a raffle that runs to its end")
	s := open()
	s.announcedOnly(s.finish())

	tr.Case("a raffle that runs to its end, and is then replayed")
	s.announcedOnly(s.finish())

	for n := 1; ; n++ {
		tr.Case("a raffle that crashes just after checkpoint %d, and is run again", n)
		s := open()
		if !s.crashes(durable.CrashAfter(n)) {
			break
		}
		s.announcedOnly(s.finish())

		// A step that loses its checkpoint runs again, so the announcement may be repeated.
		tr.Case("a raffle that crashes just before checkpoint %d, and is run again", n)
		s = open()
		s.crashes(durable.CrashBefore(n))
		winner := s.finish()
		if !slices.Contains(s.announced, winner) {
			s.announcedOnly(winner)
		}
		if len(slices.Compact(s.announced)) > 1 {
			tr.Remark("A crash just after the announcement, before its checkpoint, makes your raffle announce a second winner. A step of its own for the draw prevents that.")
		}
	}

	tr.Case("an announcement that fails")
	tr.Reported(open().run(trial.ErrOutOfOrder).err, trial.ErrOutOfOrder)
}

// A stall holds one raffle, over all of its runs.
type stall struct {
	tr     *trial.Trial
	store  *durable.Store
	raffle raffleFunc
	id     string
	first  int // the first ticket

	drawn, announced []int
}

type result struct {
	winner int
	err    error
}

func (s *stall) run(announceErr error, opts ...durable.WorkflowOption) (r result) {
	draw := func() int {
		s.drawn = append(s.drawn, s.first+len(s.drawn))
		return s.drawn[len(s.drawn)-1]
	}
	announce := func(ticket int) loop.Coro {
		return func(t *loop.Task) error {
			if err := cmp.Or(t.Await(loop.Sleep(time.Second)), announceErr); err != nil {
				return err
			}
			s.announced = append(s.announced, ticket)
			return nil
		}
	}
	r.err = s.tr.Run(s.store.Workflow(s.id, func(t *loop.Task) (err error) {
		r.winner, err = s.raffle(t, draw, announce)
		return err
	}, opts...)).Err
	return r
}

func (s *stall) crashes(when durable.WorkflowOption) bool {
	return errors.Is(s.run(nil, when).err, durable.ErrCrashed)
}

// finish runs the raffle to its end, and returns the winner.
func (s *stall) finish() int {
	r := s.run(nil)
	s.tr.Equal("the error", r.err, nil)
	if !slices.Contains(s.drawn, r.winner) {
		s.tr.Fail("It returned ticket %d, but the tickets from `draw` were %v.", r.winner, s.drawn)
	}
	return r.winner
}

func (s *stall) announcedOnly(winner int) {
	if !slices.Equal(s.announced, []int{winner}) {
		s.tr.Fail("It returned ticket %d, and the tickets announced were %v. The tickets from `draw` were %v.", winner, s.announced, s.drawn)
	}
}

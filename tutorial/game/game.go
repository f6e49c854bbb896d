// Package game lets a learner be the scheduler: of goroutines, or of the I/O of an event loop.
//
// A page cannot call its kernel without an extension. So the program is run in
// advance, once for each move that can be made, and the page carries all the
// positions that were found. Where they run out it gives the moves so far, from
// which the cell can go on.
package game

import (
	"errors"
	"slices"
	"time"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
)

// A Game is a program whose choices are left to a player.
type Game struct {
	start func() (*position, error)
	// call returns the line of a cell that opens the game after some moves.
	call func(moves string) string
	// route surrounds the runs.
	route func() (stop func())
}

// A position is a run, up to a choice or to its end.
type position struct {
	events []trace.Event
	moves  []move // none at the end
	// key is the same for two positions only if they have the same future, or is 0.
	key uint64
	err error // how the run ended
}

// A move is one thing that can happen next.
type move struct {
	task  int // whose it is, or 0
	label func(task string) string
	make  func() (*position, error)
}

// runBudget bounds one run of the program.
var runBudget = host.Budget{Steps: 10_000_000, Wait: 5 * time.Second}

// follow returns the positions that moves lead through, the first and the last included.
func (g Game) follow(moves []int) ([]*position, error) {
	p, err := g.start()
	path := []*position{p}
	for i := 0; i < len(moves) && err == nil; i++ {
		if moves[i] < 1 || moves[i] > len(p.moves) {
			return nil, errors.New(sayNoSuchMove(i+1, moves[i], len(p.moves)))
		}
		p, err = p.moves[moves[i]-1].make()
		path = append(path, p)
	}
	return path, err
}

// A Result is what a list of moves comes to.
type Result struct {
	Over     bool
	Deadlock bool
	Err      error    // the run's, once it is over
	Lines    []string // what has been printed
}

// Result makes the moves, which are numbered from 1, and shows nothing. The error
// is about a move that cannot be made.
func (g Game) Result(moves []int) (Result, error) {
	defer g.route()()
	path, err := g.follow(moves)
	if err != nil {
		return Result{}, err
	}
	last := path[len(path)-1]
	r := Result{Over: len(last.moves) == 0, Err: last.err}
	for _, e := range last.events {
		r.Deadlock = r.Deadlock || e.Kind == trace.Deadlocked
		if e.Kind == trace.Printed {
			r.Lines = append(r.Lines, e.Text)
		}
	}
	return r, nil
}

// repeats reports whether a later run began as p's did.
func (p *position) repeats(later *position) bool {
	return len(later.events) >= len(p.events) && slices.EqualFunc(p.events, later.events[:len(p.events)], func(a, b trace.Event) bool {
		return a.Kind == b.Kind && a.Task == b.Task && (a.Kind != trace.Printed || a.Text == b.Text)
	})
}

func overran(err error) error {
	return phrase.Errorf("the program did not come to a choice or an end: it was %w", err)
}

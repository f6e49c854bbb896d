// Package sched runs ordinary Go one goroutine at a time, on virtual time, so that
// a run can be drawn, searched for bugs and played.
//
//	func bank() {
//		balance := 0
//		var wg sync.WaitGroup
//		for range 2 {
//			wg.Go(func() { balance += 10 })
//		}
//		wg.Wait()
//		if balance != 20 {
//			panic("an update was lost")
//		}
//	}
//
//	sched.Show(bank)    // one possible order
//	sched.Explore(bank) // every order that can make a difference, or a sample
//	sched.Play(bank)    // you choose who runs next
//
// A program's assertion is a panic. When its function returns the program is over, as
// when main does. The other goroutines then run on unheard, only to learn whether they
// could ever end.
//
// Explore and Play run the function many times, so it must make its state afresh, as
// bank does with its balance. A whole program, with package-level variables, can have
// %%show, %%explore or %%play as the first line of its cell.
//
// The package works only in cells: it cannot see what compiled code does.
package sched

import (
	"errors"
	"fmt"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/internal/sim/search"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/tutorial"
	"github.com/loopbook/loopbook/tutorial/game"
)

// A Schedule is all the choices of one run. Take it from a [Report].
type Schedule string

// An Option configures [Show], [Explore] or [Play].
type Option func(*options)

type options struct {
	schedule  *sim.Schedule
	schedules int
	seed      *uint64
	moves     []int
}

// Replay has Show or Explore run that one schedule.
func Replay(s Schedule) Option {
	parsed, err := sim.ParseSchedule(string(s))
	if err != nil {
		panic("sched: " + err.Error())
	}
	return func(o *options) { o.schedule = &parsed }
}

// Schedules sets how many schedules Explore may try. The default is 10,000, or fewer of a large program.
func Schedules(n int) Option {
	if n < 1 {
		panic(phrase.Sprintf("sched: Schedules needs at least 1, and got %d", n))
	}
	return func(o *options) { o.schedules = n }
}

// Seed has Explore take another sample, or Show a random order. The same seed gives the same again.
func Seed(n uint64) Option { return func(o *options) { o.seed = &n } }

// Moves has Play open after these moves, each the number of a choice. Where there is
// nothing to click, as in a console, that is how it is played.
func Moves(numbers ...int) Option { return func(o *options) { o.moves = numbers } }

func prepare(caller string, main func(), opts []Option) (program func(*sim.G), o options) {
	switch {
	case main == nil:
		panic(phrase.Sprintf("sched: %s needs a function, and got nil", caller))
	case !host.Present():
		panic(phrase.Sprintf("sched: %s works only in a notebook's cell", caller))
	case sim.Current() != nil:
		panic(phrase.Sprintf("sched: %s was called by a program that sched is already running", caller))
	}
	for _, opt := range opts {
		opt(&o)
	}
	main = host.Goroutines.Afresh(main)
	return func(*sim.G) { main() }, o
}

// Show runs main once, and draws it: a timeline with a lane for each goroutine, and a
// stepper. Unless an option says otherwise, a goroutine runs until it has to wait.
// The error tells of the deadlock, leak, race or panic that this one run had.
func Show(main func(), opts ...Option) error {
	program, o := prepare("Show", main, opts)
	config, replayer := sim.Replay(sim.Schedule{})
	if o.schedule != nil {
		config, replayer = sim.Replay(*o.schedule)
	} else if o.seed != nil {
		config = search.Random(*o.seed)
	}
	config.Trace, config.Echo = new(trace.Trace), true
	defer tutorial.Draw(config.Trace) // also after Stop
	defer host.Goroutines.Route()()
	result := sim.Execute(program, config)

	var problems []error
	if !replayer.Fitted() {
		problems = append(problems, errors.New(sayMisfit()))
	}
	for _, f := range append(result.Findings, result.Excused) {
		if f != nil {
			problems = append(problems, errors.New(search.Describe(f)))
		}
	}
	if (result.Cut || result.GaveUp) && !result.Ended {
		problems = append(problems, errors.New(sayUnfinished()))
	}
	return errors.Join(problems...)
}

// Play lets you be the scheduler: you choose, by clicking, which goroutine runs next.
func Play(main func(), opts ...Option) {
	program, o := prepare("Play", main, opts)
	if o.schedule != nil {
		panic(phrase.Sprintf("sched: Play takes Moves, and not Replay: to watch a schedule, use Show"))
	}
	name := spell(main)
	game.OfGoroutines(program, func(moves string) string {
		return fmt.Sprintf("sched.Play(%s, sched.Moves(%s))", name(), moves)
	}).Show(o.moves)
}

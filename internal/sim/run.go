// Package sim is a model of Go's runtime in which nothing is left to chance. One
// goroutine runs at a time, on virtual time, and a [Strategy] makes every choice.
//
// A goroutine stops before each operation that another could notice. What it
// does from one such point to the next is a [Step]. An operation that cannot
// finish joins a queue, as in Go, and whoever finishes it makes its goroutine
// ready again. So no step takes another goroutine's turn away, which is what
// partial-order reduction needs.
//
// The kernel routes a cell's operations to the methods of [G]. Tests call them directly.
package sim

import (
	"cmp"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/trace"
)

// A Strategy makes the choices that Go leaves open.
type Strategy interface {
	// Next returns one of r.Enabled, or nil to abandon the run.
	Next(r *Run) *G
	// Choose returns a number below n, or -1 to abandon the run.
	Choose(g *G, what Choice, n int) int
	// Preempts reports whether g stops before a plain access to memory. With no g, it is
	// asked of an atomic one whether that is known to race.
	Preempts(g *G, at *host.Position) bool
}

// Config says how to run a program once.
type Config struct {
	Strategy Strategy
	Seed     uint64 // of what has too many outcomes to choose among
	Lingers  bool   // the program's end is put off until nothing else can happen
	// EarlyTimers lets time pass while goroutines are ready, as on a busy machine.
	EarlyTimers bool
	Limit       int           // of the run's cost; 0 means RunLimit
	FirstLook   int           // the cost at which it is first asked whether the run is endless; 0 means the default
	Patience    time.Duration // with a real wait; 0 is endless
	KeepSteps   bool
	Names       bool // findings are to name channels and locks, as those of a traced run do
	Trace       *trace.Trace
	Echo        bool // what the program prints is also shown
}

// RunLimit is the most that a run may cost: about two million calls.
const RunLimit = 20_000_000

// What things cost, in about the steps of [host.Budget].
const (
	firstLook  = 400_000
	accessCost = 4
	pointCost  = 15
	spawnCost  = 200
	runCost    = 300

	quantum     = 5_000   // for which the usual schedule lets a goroutine keep its turn
	firstBusy   = 200_000 // after which time passes although goroutines are ready
	computeSpan = 1_000   // after which a goroutine that only computes reaches a point
)

// A Run is one execution of a program.
type Run struct {
	Config
	result Result

	mu       sync.Mutex // held in each operation, against the driver and goroutines that were detached
	all      []*G       // by ID
	ready    []*G       // the longest waiting first
	enabled  []*G
	current  *G // nil while everyone waits for the world outside
	last     *G // who took the latest step
	steps    int
	slice    int // the cost of last's turn so far
	overtime int // once everyone has ended, the last timer that may be set
	nextLook int // the cost at which endlessness is next looked for
	over     bool
	ended    bool
	done     chan struct{}
	leaving  sync.WaitGroup
	undo     []func() // what puts the values that outlive the run back as they were

	clock
	memory
	outside
	recorder
	objects   map[objectKey]any
	ranks     map[unsafe.Pointer]int
	lanes     int
	output    []byte
	printedAt int // the cost at the latest print
	stdout    lane
	finisher  *G            // who ended the program
	exited    bool          // not by the return of main, so that nobody is expected to have ended
	overAt    int           // the cost at the end of the program
	endedAt   time.Duration // and the time
}

// Execute runs main once. If the user presses Stop, it does not return.
func Execute(main func(*G), config Config) *Result {
	r := &Run{Config: config, done: make(chan struct{}), objects: make(map[objectKey]any, 8)}
	r.result.Cost, r.busyLimit, r.stdout = runCost, firstBusy, r.newLane()
	r.Limit, r.nextLook = cmp.Or(r.Limit, RunLimit), cmp.Or(r.FirstLook, firstLook)
	r.Names = r.Names || r.Trace != nil
	r.all = []*G{{run: r, Name: "the clock", Op: Fire, state: blocked}}
	r.last = r.all[ClockID]
	r.emit(trace.Event{Kind: trace.RunStarted, Label: trace.GoroutinesLabel})
	r.mu.Lock()
	r.last.spawn("main", main)
	r.dispatch()
	r.mu.Unlock()
	stopped := r.drive()
	r.leaving.Wait()
	for _, undo := range slices.Backward(r.undo) {
		undo()
	}
	r.conclude(stopped)
	if stopped {
		host.Stop.Exit()
	}
	return &r.result
}

// Enabled returns who can take the next step. It is valid until that is taken.
func (r *Run) Enabled() []*G {
	if !r.clockIsEnabled() {
		return r.ready
	}
	r.enabled = append(append(r.enabled[:0], r.ready...), r.all[ClockID])
	return r.enabled
}

// Over reports whether the program has ended, so that what is left runs unheard.
func (r *Run) Over() bool { return r.over }

// Last returns who took the latest step.
func (r *Run) Last() *G { return r.last }

// Lanes counts the lanes that have been numbered so far.
func (r *Run) Lanes() int { return r.lanes }

// Cost returns what the run has cost so far.
func (r *Run) Cost() int { return r.result.Cost }

// Steps returns the steps so far, if they are kept.
func (r *Run) Steps() []Step { return r.result.Steps }

// Yields reports whether the last goroutine has given its turn up, or used it up.
func (r *Run) Yields() bool {
	return r.last.state == runnable && r.last.Op != Access && (r.last.Op == Yield || r.slice > quantum)
}

// Usual returns who is next if the schedule does not say: a goroutine runs until
// it waits, and then the one that has been ready for longest.
func (r *Run) Usual() *G {
	switch {
	case r.last.state == runnable && !r.Yields():
		return r.last
	case r.ClockIsDue():
		return r.all[ClockID]
	}
	return r.ready[0]
}

// dispatch gives the turn to a goroutine, firing timers on the way, or ends the run.
func (r *Run) dispatch() {
	for r.current = nil; !r.ended; {
		switch {
		case r.result.Cost > r.Limit:
			r.result.Cut = true
			r.end()
		case r.result.Cost > r.nextLook:
			r.lookForEndlessness()
		case len(r.ready) == 0 && r.awaitsOutside():
			if len(r.ready) == 0 {
				return
			}
		case len(r.ready) == 0 && (len(r.timers) == 0 || r.alive == 0 && r.over && !r.goesIntoOvertime()):
			r.end()
		default:
			if g := r.pick(); g == nil {
				r.abandon()
			} else if g.ID == ClockID {
				r.fire()
			} else {
				r.current = g
				return
			}
		}
	}
}

// goesIntoOvertime has the timers fire that the program has outrun, since a search
// must see what they would have done. Those that they set in turn may never end.
func (r *Run) goesIntoOvertime() bool {
	const spare = 8
	if r.overtime == 0 {
		r.overtime = r.timerIDs + spare
	}
	r.result.Partial = r.result.Partial || r.timerIDs > r.overtime
	return r.timerIDs <= r.overtime
}

// pick asks the strategy who is next, and begins that one's step.
func (r *Run) pick() *G {
	usual, last := r.Usual(), r.last
	next := r.Strategy.Next(r)
	if next == nil {
		return nil
	}
	if next != usual {
		r.result.Schedule.Moves = append(r.result.Schedule.Moves, Move{G: last.ID, Tick: last.Tick, To: next.ID})
		if usual.ID == ClockID {
			r.passedOverAt = r.result.Cost
		}
	}
	last.Tick++
	if next != last || r.Yields() {
		r.slice = 0
	}
	if next.ID != ClockID {
		r.unqueue(next)
		next.state = running
	}
	r.beginStep(next)
	r.recordTurn(next)
	if next.parked {
		next.turn <- struct{}{}
	}
	return next
}

// unqueue is quick at both ends of a long queue.
func (r *Run) unqueue(g *G) {
	const long = 64
	if len(r.ready) > long && r.ready[0] == g {
		r.ready = r.ready[1:]
		return
	}
	i := len(r.ready) - 1
	for r.ready[i] != g {
		i--
	}
	r.result.Cost += (len(r.ready) - i) / long
	r.ready = slices.Delete(r.ready, i, i+1)
}

func (r *Run) charge(cost int) {
	r.result.Cost += cost
	r.slice += cost
	r.busy += cost
}

func (r *Run) abandon() {
	r.result.Abandoned = true
	r.end()
}

// end makes every goroutine leave. One that is in a library does when it comes back.
func (r *Run) end() {
	if r.ended {
		return
	}
	r.ended = true
	for _, g := range r.all[1:] {
		// Who is neither parked nor away has called end.
		if g.awaited = g.parked || g.state == runnable || g.state == blocked; g.awaited {
			r.leaving.Add(1)
			close(g.turn)
		}
	}
	close(r.done)
}

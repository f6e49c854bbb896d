package sim

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/trace"
)

// The IDs that every run has. The clock takes steps as a goroutine does: each fires a timer.
const (
	ClockID = 0
	MainID  = 1
)

// An Op is what a goroutine will do when it next has the turn.
type Op string

// The operations.
const (
	Start   Op = "start"
	Resume  Op = "resume" // go on after an operation
	Compute Op = "compute"
	Yield   Op = "yield"
	Access  Op = "access" // plain memory
	Atomic  Op = "atomic"
	Send    Op = "send"
	Receive Op = "receive"
	Select  Op = "select"
	Close   Op = "close"
	Inspect Op = "inspect" // the length of a channel, the error of a context, the time
	Lock    Op = "lock"
	Unlock  Op = "unlock"
	Count   Op = "count" // a WaitGroup's Add
	Done    Op = "done"
	Wait    Op = "wait"
	Signal  Op = "signal"
	Once    Op = "once"
	Timer   Op = "timer" // set or stop one, or sleep
	Fire    Op = "fire"
	Print   Op = "print"
	Exit    Op = "exit" // end the program
)

type state int

const (
	runnable state = iota
	running
	blocked
	detached // in a real wait, while the others go on
	finished
)

// A G is a goroutine of a run. Only that goroutine may call its methods.
type G struct {
	ID      int
	Name    string // of its function, if that has one
	Op      Op
	Writes  bool          // the Access is a write
	Spins   bool          // its Yield follows a turn of a loop that changed nothing
	Tick    int           // counts its points, accesses and choices
	Pos     host.Position // where it stands; kept up only in a traced run
	Spawned host.Position
	HostID  atomic.Uintptr // what the host knows it by

	run             *Run
	state           state
	turn            chan struct{}
	parked, awaited bool
	started         bool
	isHelper        bool              // a library would have started it, so it is no leak
	wait            func() trace.Wait // while it is blocked
	blockedAt       int               // the run's cost then
	selection       *selection
	spawnedAt       int
	turning
	epoch         uint32
	clock         vector
	after         []int // the steps that its next one must follow
	computed      int
	clockReads    int
	retries       int
	random        *rand.Rand
	unpreemptible int
	sortsKeys     bool
}

// Current returns the goroutine of a run that the caller is, or nil.
func Current() *G {
	g, _ := host.Goroutines.Current().(*G)
	return g
}

// Run returns the run that g is part of.
func (g *G) Run() *Run { return g.run }

// enter begins an operation, and returns with the turn and the run's lock.
func (g *G) enter() *Run {
	r := g.run
	r.mu.Lock()
	r.progress++
	r.recordStored()
	if g.state == detached && !r.ended {
		g.reattach()
	}
	if r.ended {
		r.mu.Unlock()
		g.vanish()
	}
	return r
}

func (r *Run) leave() { r.mu.Unlock() }

// vanish ends the goroutine as the end of a program does, with no deferred calls.
func (g *G) vanish() {
	host.Goroutines.Abandon()
	runtime.Goexit()
}

// point lets the strategy run others before g does op. The caller must have deferred leave.
func (g *G) point(op Op) {
	r := g.run
	if op != Access {
		r.charge(pointCost)
	}
	// These say for themselves whether they have changed anything.
	if !slices.Contains([]Op{Resume, Compute, Yield, Access, Atomic, Select, Inspect, Lock, Unlock}, op) {
		g.changed = true
	}
	if g.unpreemptible > 0 {
		return
	}
	if r.Trace != nil && op != Resume && op != Access {
		g.locate()
	}
	g.Op, g.state, r.ready = op, runnable, append(r.ready, g)
	if op != Resume && op != Compute {
		r.recordStop(g) // so that a picture can show the state between any two operations
	}
	g.pass()
}

// pass gives the turn away, and returns when g has it again.
func (g *G) pass() {
	r := g.run
	if r.dispatch(); r.current != g {
		g.park()
	}
	g.vanishIfEnded()
}

func (g *G) park() {
	r := g.run
	if r.ended {
		return
	}
	g.parked = true
	r.mu.Unlock()
	<-g.turn
	r.mu.Lock()
	g.parked = false
}

func (g *G) vanishIfEnded() {
	if r := g.run; r.ended {
		if !r.result.Abandoned && g.Op != Access {
			g.locate()
		}
		g.vanish()
	}
}

func (g *G) locate() {
	if at := host.Caller(); at.Line != 0 {
		g.Pos = at
	}
}

// block returns once another step has woken g.
func (g *G) block(wait func() trace.Wait) {
	r := g.run
	g.state, g.wait, g.blockedAt, g.Op = blocked, wait, r.result.Cost, Resume
	r.recordBlock(g)
	g.pass()
}

// wake makes other ready, as a part of g's step.
func (g *G) wake(other *G) {
	r := g.run
	other.state, other.wait, r.ready = runnable, nil, append(r.ready, other)
	other.follow(r.steps)
	r.emit(trace.Event{Kind: trace.TaskWoken, Task: other.ID, Cause: g.cause()})
}

// Go is the go statement.
func (g *G) Go(name string, body func(*G)) {
	defer g.enter().leave()
	g.spawn(name, body)
}

func (g *G) spawn(name string, body func(*G)) {
	r := g.run
	child := &G{ID: len(r.all), Name: name, Op: Start, run: r, turn: make(chan struct{}, 1), parked: true}
	if g.ID != ClockID {
		child.Spawned = host.Caller()
	} else if r.firing != nil {
		child.Spawned = r.firing.set
	}
	child.Pos = child.Spawned
	started := g.release()
	g.changed, child.isHelper = true, r.overtime > 0
	child.epoch, child.spawnedAt = 1, r.result.Cost
	child.clock = append(started.clock, child.moment())
	child.follow(started.steps)
	r.all, r.ready = append(r.all, child), append(r.ready, child)
	r.alive++
	r.charge(spawnCost + min(r.alive/16, spawnCost)) // many stacks are slow to get and to scan
	r.emit(trace.Event{Kind: trace.TaskSpawned, Task: child.ID, Name: name, Cause: g.cause(), Pos: child.Spawned})
	go child.live(body)
}

func (g *G) live(body func(*G)) {
	if g.ID < 1000 {
		growStack(false)
	}
	host.Goroutines.Adopt(g)
	defer g.retire()
	defer func() {
		if value := recover(); value != nil {
			raised, traceback := host.Recovered(value)
			g.Crash(&Crash{Value: raised, Message: "panic: " + host.Goroutines.Describe(raised), Traceback: traceback})
		}
	}()
	<-g.turn
	r := g.run
	r.mu.Lock()
	g.parked = false
	ended := r.ended
	r.mu.Unlock()
	if ended {
		return
	}
	if body(g); g.ID == MainID {
		g.endProgram(nil)
	}
}

// growStack does at once, with nothing to copy, what interpreted code would do in several goes.
//
//go:noinline
func growStack(uses bool) {
	if uses {
		var room [10 << 10]byte
		runtime.KeepAlive(&room)
	}
}

// retire gives the turn away for good.
func (g *G) retire() {
	r := g.run
	r.mu.Lock()
	defer r.leave()
	r.progress++
	r.recordStored()
	if g.state == detached && !r.ended {
		g.reattach()
	}
	if g.awaited {
		r.leaving.Done()
	}
	if !r.ended {
		g.state = finished
		r.alive--
		r.recordFinish(g)
		r.dispatch()
	}
}

// endProgram is the return of main, an exit or a crash. The others go on unheard.
func (g *G) endProgram(crash *Crash) {
	r := g.enter()
	defer r.leave()
	g.point(Exit)
	g.touch(r.stdout, true)
	if crash != nil {
		g.locate()
		r.crashed(g, crash)
		r.result.Cost += crash.Cost
	}
	if r.finisher == nil {
		r.finisher, r.overAt, r.endedAt, r.result.Stalled = g, r.result.Cost, r.now, r.stalled
		if r.Lingers {
			r.putOff = crash
			return
		}
	}
	r.recordEnd(g, crash)
	r.over = true
}

// Crash ends the program as a panic or a fatal error does, or with nil as os.Exit(0) does.
func (g *G) Crash(crash *Crash) {
	g.endProgram(crash)
	r := g.enter()
	r.exited = r.exited || r.finisher == g || r.result.Find(Panic) != nil
	r.leave()
	g.vanish()
}

// Yield is runtime.Gosched.
func (g *G) Yield() {
	defer g.enter().leave()
	g.point(Yield)
}

// Alive is runtime.NumGoroutine. It does not tell the reduction what it depends on.
func (g *G) Alive() int {
	r := g.enter()
	defer r.leave()
	g.point(Inspect)
	r.result.Partial = true
	return r.alive
}

// Print takes what the program writes, and reports whether that is also to be shown.
func (g *G) Print(text []byte, stdout bool) (echo bool) {
	r := g.enter()
	defer r.leave()
	if r.printedAt, g.changed = r.result.Cost, true; stdout {
		r.charge(len(text) / 16)
		g.point(Print)
		if g.touch(r.stdout, !r.over); !r.over {
			r.output = append(r.output, text...)
			r.recordPrint(g, text)
		}
	}
	return r.Echo && !r.over
}

// Exclusively runs a library's call that holds a lock of its own, as a logger does.
func (g *G) Exclusively(call func()) {
	g.Atomic(nil, 0, Update, nil)
	g.unpreemptible++
	defer func() { g.unpreemptible-- }()
	call()
	g.Swapped(nil, 0, nil) // the next to take the lock comes after all of the call
}

package rt

// Under package sched a goroutine runs the instrumented version of each function,
// which is loaded when it is first needed. Its probes are in package probe.

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/loopbook/loopbook/internal/goroutine"
	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/kernel/rt/forge"
	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// A member is a goroutine of a run.
type member struct {
	*sim.G
	id uint64
	// heirs says of the goroutines that have inherited its thread whether they are coroutines, which act for it.
	heirs sync.Map
}

// scheduled returns the goroutine of a run that the caller is, or nil.
func (t *thread) scheduled() *sim.G {
	if t.member == nil {
		return nil
	}
	m, id := t.member, machine.GoroutineID()
	if id == m.id {
		return m.G
	}
	isCoroutine, known := m.heirs.Load(id)
	if !known {
		isCoroutine = goroutine.IsGenerator()
		if m.heirs.Store(id, isCoroutine); !isCoroutine.(bool) {
			m.Stranger()
		}
	}
	if isCoroutine.(bool) {
		return m.G
	}
	return nil
}

// A router is the kernel's [host.Router].
type router struct{}

var simPackage = reflect.TypeFor[sim.G]().PkgPath()

func (router) Route() (stop func()) { return holdPolls() }

func (router) Adopt(g any) {
	parent := currentThread()
	t := parent.fork(parent.scope, true)
	t.own, t.member = goroutine.ID(), &member{G: g.(*sim.G), id: machine.GoroutineID()}
	t.member.HostID.Store(t.own)
	t.adopt()
	// A run has a budget of its own, but whoever watches the cell must see it move.
	t.scope.moved.Store(true)
	t.scope.meter.charge(turnSteps)
}

func (router) Current() any {
	if g := currentThread().scheduled(); g != nil {
		return g
	}
	return nil
}

func (router) Abandon()                  { currentThread().fatal.Store(true) }
func (router) Describe(value any) string { return describe(value) }

func (router) Line() *host.Position {
	for site := range userSites() {
		return &site.Position
	}
	return nil
}

func (router) IsWaiting(g any) bool {
	id := machine.AtRest(g.(*sim.G).HostID.Load())
	return id != 0 && slices.ContainsFunc(machine.Goroutines(), func(g machine.Goroutine) bool {
		if g.ID != id || g.State == machine.Running {
			return false
		}
		// It may only be held up by the kernel, or by the run itself.
		return g.IsIn(ownPackage+".(*keyboard).read") || !g.IsIn(module+"kernel/worker.") && !g.IsIn(ownPackage+".(*Unit).") &&
			!g.IsIn(simPackage+".(*G).enter") && !g.IsIn(simPackage+".(*G).park") && !g.IsIn(simPackage+".(*Run).") && g.State != machine.Suspended
	})
}

func (router) IsQuiet() bool {
	c, known := takeCensus()
	isActive := func(g machine.Goroutine) bool {
		isOutsider := g.IsIn(machine.Interprets) || g.Creator != "" && !strings.HasPrefix(g.Creator, module) && !strings.HasPrefix(g.Creator, "testing.")
		return isOutsider && !g.IsIn(simPackage) && !g.IsIn(ownPackage+".(*Scope).") && c.activityOf(g) != asleep ||
			g.IsIn(ownPackage+".(*thread).runChild") && c.activityOf(g) != asleep
	}
	return known && !slices.ContainsFunc(c.goroutines, isActive) &&
		!slices.ContainsFunc(c.timers, func(t machine.Timer) bool {
			return t.Waiters == nil && t.Owner != "" && !strings.HasPrefix(t.Owner, ownPackage+".holdPolls") && !isPollTimer(t)
		})
}

// A program is a func main, with what initialises the variables of its cell.
type program struct {
	main       unsafe.Pointer
	initialise func()
}

var latestProgram atomic.Pointer[program]

// SetProgram has each run of main under package sched begin with initialise. With nil, none does.
func SetProgram(main, initialise func()) {
	latestProgram.Store(&program{forge.FuncPointer(main), initialise})
}

func (router) Afresh(main func()) func() {
	p := latestProgram.Load()
	if p == nil || p.main != forge.FuncPointer(main) {
		return main
	}
	return func() {
		p.initialise()
		main()
	}
}

// crash is endProgram for a goroutine of a run.
func crash(g *sim.G, ending *Ending) {
	if ending.Kind == Exited && ending.Message == fmt.Sprint("exit status ", 0) {
		g.Crash(nil)
	}
	message := ending.Message
	if ending.Kind != Exited {
		message = string(ending.Kind) + ": " + message
	}
	g.Crash(&sim.Crash{Message: message, Traceback: traceback().String(), IsRuntime: ending.Kind == Fatal, Cost: machine.StackInUse() / 16})
}

// EnterInstrumented is [Function.Enter] for the instrumented version, whose flag is always up.
func (f *Function) EnterInstrumented() (passOn bool) {
	t := currentThread()
	g := t.scheduled()
	if g == nil || f.gone.Load() {
		return true
	}
	t.work(g, callSteps, nil)
	f.refuseIfStale()
	return false
}

// PollInstrumented returns what the instrumented version calls in a loop.
func (f *Function) PollInstrumented(loop *sim.Loop) func() {
	const steps = 3 // a poll is most of the cost of a short turn
	return func() {
		t := currentThread()
		if g := t.scheduled(); g != nil {
			t.work(g, steps, loop)
		} else {
			t.exitIfStopped()
		}
	}
}

func (t *thread) work(g *sim.G, steps int, loop *sim.Loop) {
	if !t.scope.moved.Load() {
		t.scope.moved.Store(true)
	}
	g.Work(steps, loop)
	if limit := stackLimit(); int64(machine.StackInUse()) > limit {
		t.overflow(limit)
	}
}

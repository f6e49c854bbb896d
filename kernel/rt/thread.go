package rt

import (
	"context"
	"fmt"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/loopbook/loopbook/internal/goroutine"
	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// A thread is what a goroutine knows of itself. It rides in the goroutine's
// profile label, which the runtime hands on to every goroutine and coroutine
// that it starts, even from native code.
type thread struct {
	labels   machine.ProfileLabels // first, so that the profiler can read a thread as its own
	scope    *Scope
	tap      *tap
	failTest func()               // the test that it is part of, or nil
	inBubble bool                 // of testing/synctest
	spawned  bool                 // by a go statement or a timer, so that its faults fail no cell
	own      uintptr              // the goroutine that was spawned, as against those that libraries start from it
	member   *member              // of a run under package sched, or nil
	fatal    atomic.Bool          // it is ending as a whole program would, without deferred calls
	givenUp  atomic.Pointer[byte] // the lock of a Cond.Wait that was stopped
}

const labelKey = "loopbook"

var (
	// A thread's first label is this very one, which no cell can make.
	threadLabel = machine.ProfileLabel{Key: strings.Clone(labelKey), Value: "cell"}
	// outsider stands for goroutines that no cell started, such as finalizers.
	outsider = &thread{labels: machine.ProfileLabels{List: []machine.ProfileLabel{threadLabel}}, scope: new(Scope), spawned: true}
)

func currentThread() *thread {
	labels := machine.GoroutineLabels()
	if labels == nil || len(labels.List) == 0 || unsafe.StringData(labels.List[0].Key) != unsafe.StringData(threadLabel.Key) {
		return outsider
	}
	return (*thread)(unsafe.Pointer(labels))
}

func (t *thread) fork(scope *Scope, spawned bool) *thread {
	return &thread{labels: t.labels, scope: scope, tap: t.tap, failTest: t.failTest, inBubble: t.inBubble, member: t.member, spawned: spawned}
}

func (t *thread) adopt() { machine.SetGoroutineLabels(&t.labels) }

// setLabels is pprof.SetGoroutineLabels, which would cut the goroutine off from its thread.
func setLabels(ctx context.Context) {
	t := currentThread()
	labelled := t.fork(t.scope, t.spawned)
	labelled.own, labelled.labels.List = t.own, slices.Clip(t.labels.List[:1])
	pprof.ForLabels(ctx, func(key, value string) bool {
		labelled.labels.List = append(labelled.labels.List, machine.ProfileLabel{Key: key, Value: value})
		return true
	})
	labelled.adopt()
}

// withLabels is pprof.Do.
func withLabels(ctx context.Context, labels pprof.LabelSet, f func(context.Context)) {
	defer setLabels(ctx)
	labelled := pprof.WithLabels(ctx, labels)
	setLabels(labelled)
	f(labelled)
}

// Go runs call on a new goroutine, whose panic is printed and ends only itself.
func Go(call func()) { spawn(func() { survive("a goroutine", call) }) }

// spawn starts a goroutine in the caller's scope.
func spawn(body func()) {
	parent := currentThread()
	parent.scope.hasSpawned.Store(true)
	parent.scope.goroutines.Add(1)
	go parent.runChild(body)
}

// callback prepares call to run in the caller's scope, on goroutines that a library will start.
func callback(what string, call func()) func() {
	parent := currentThread()
	parent.scope.hasSpawned.Store(true)
	parent.scope.callbacks.Add(1)
	var called atomic.Bool
	return func() {
		if parent.scope.goroutines.Add(1); !called.Swap(true) {
			parent.scope.callbacks.Add(-1)
		}
		parent.runChild(func() {
			currentThread().exitIfStopped()
			survive(what, call)
		})
	}
}

func (t *thread) runChild(body func()) {
	defer t.scope.goroutines.Add(-1)
	child := t.fork(t.scope, true)
	child.own = goroutine.ID()
	child.adopt()
	body()
}

// survive prints call's panic, which would end a program.
func survive(what string, call func()) {
	defer func() {
		if value := recover(); value != nil {
			ending := panicEnding(value)
			ending.Message = "in " + what + ": " + ending.Message
			ending.print()
			if fail := currentThread().failTest; fail != nil {
				fail()
			}
		}
	}()
	call()
}

// spawningScope returns the scope whose code started this very goroutine, or nil.
func spawningScope() *Scope {
	if t := currentThread(); t.own == goroutine.ID() {
		return t.scope
	}
	return nil
}

// mustExit is asked wherever a goroutine can be stopped, so it also notes that the cell moves.
func (t *thread) mustExit() bool {
	if !t.spawned && !t.scope.moved.Load() {
		t.scope.moved.Store(true)
	}
	return t.scope.isStopped() && !t.scope.inGrace()
}

func (t *thread) exitIfStopped() {
	if t.mustExit() {
		t.exit()
	}
}

// ExitIfStopped follows a library's call that may have waited.
func ExitIfStopped() { currentThread().exitIfStopped() }

// exit leaves a stopped scope. Unlike a panic, it cannot be recovered.
func (t *thread) exit() {
	t.scope.note(t, traceback())
	runtime.Goexit()
}

func (t *thread) overflow(limit int64) {
	ending := &Ending{Kind: Fatal, Message: fmt.Sprintf("stack overflow: the calls went more than %d MB deep", limit>>20)}
	if !t.spawned || t.scheduled() != nil {
		t.endProgram(ending)
	}
	ending.Message, ending.Trace = "in a goroutine: "+ending.Message, traceback()
	ending.print()
	t.fatal.Store(true)
	runtime.Goexit()
}

// endProgram does what would end a whole Go program: it ends the thread's scope.
func (t *thread) endProgram(ending *Ending) {
	if g := t.scheduled(); g != nil {
		crash(g, ending)
	}
	ending.Trace = traceback()
	if t.scope == outsider.scope || t.scope.stop(ending) && t.scope.finished.Load() {
		ending.print() // no cell is left to fail
	}
	runtime.Goexit()
}

// skipsDefers reports whether the thread is ending in a way that runs no deferred calls.
func (t *thread) skipsDefers() bool {
	ending := t.scope.ending.Load()
	return t.fatal.Load() || ending != nil && ending.Kind != Interrupted
}

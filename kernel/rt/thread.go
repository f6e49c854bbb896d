package rt

import (
	"fmt"
	"runtime"
	_ "runtime/pprof" // for the profile label
	"sync/atomic"
	"unsafe"

	"github.com/loopbook/loopbook/internal/goroutine"
)

// A thread is what a goroutine knows of itself. It rides in the goroutine's
// profile label, which the runtime hands on to every goroutine and coroutine
// that it starts, even from native code.
type thread struct {
	labels  []label // first, so that the profiler can read a thread as its own
	scope   *Scope
	tap     *tap
	spawned bool        // by a go statement or a timer, so that its faults fail no cell
	own     uintptr     // the goroutine that was spawned, as against those that libraries start from it
	fatal   atomic.Bool // it is ending as a whole program would, without deferred calls
}

type label struct{ key, value string }

const labelKey = "loopbook"

var (
	threadLabels = []label{{labelKey, "cell"}}
	// outsider stands for goroutines that no cell started, such as finalizers.
	outsider = &thread{scope: new(Scope), spawned: true}
)

//go:linkname getLabel runtime/pprof.runtime_getProfLabel
func getLabel() unsafe.Pointer

//go:linkname setLabel runtime/pprof.runtime_setProfLabel
func setLabel(unsafe.Pointer)

func currentThread() *thread {
	p := getLabel()
	if p == nil || unsafe.SliceData(*(*[]label)(p)) != &threadLabels[0] {
		return outsider
	}
	return (*thread)(p)
}

func (t *thread) fork(scope *Scope, spawned bool) *thread {
	return &thread{labels: threadLabels, scope: scope, tap: t.tap, spawned: spawned}
}

func (t *thread) adopt() { setLabel(unsafe.Pointer(t)) }

// Go runs call on a new goroutine, whose panic is printed and ends only itself.
func Go(call func()) { go spawned("a goroutine", call)() }

// spawned prepares call for a goroutine that will belong to the caller's scope.
func spawned(what string, call func()) func() {
	parent := currentThread()
	parent.scope.hasSpawned.Store(true)
	parent.scope.goroutines.Add(1)
	return func() {
		defer parent.scope.goroutines.Add(-1)
		t := parent.fork(parent.scope, true)
		t.own = goroutine.ID()
		t.adopt()
		defer func() {
			if value := recover(); value != nil {
				ending := panicEnding(value)
				ending.Message = "in " + what + ": " + ending.Message
				ending.print()
			}
		}()
		call()
	}
}

// spawningScope returns the scope whose code started this very goroutine, or nil.
func spawningScope() *Scope {
	if t := currentThread(); t.own == goroutine.ID() {
		return t.scope
	}
	return nil
}

func (t *thread) exitIfStopped() {
	if t.scope.ending.Load() != nil && !t.scope.inGrace() {
		t.exit()
	}
}

// exit leaves a stopped scope. Unlike a panic, it cannot be recovered.
func (t *thread) exit() {
	t.scope.note(t, traceback())
	runtime.Goexit()
}

func (t *thread) overflow() {
	ending := &Ending{Kind: Fatal, Message: fmt.Sprintf("stack overflow: the calls went more than %d MB deep", MaxStack>>20)}
	if !t.spawned {
		t.endProgram(ending)
	}
	ending.Message, ending.Trace = "in a goroutine: "+ending.Message, traceback()
	ending.print()
	t.fatal.Store(true)
	runtime.Goexit()
}

// endProgram does what would end a whole Go program: it ends the thread's scope.
func (t *thread) endProgram(ending *Ending) {
	ending.Trace = traceback()
	if t == outsider || t.scope.stop(ending) && t.scope.finished.Load() {
		ending.print() // no cell is left to fail
	}
	runtime.Goexit()
}

// skipsDefers reports whether the thread is ending in a way that runs no deferred calls.
func (t *thread) skipsDefers() bool {
	ending := t.scope.ending.Load()
	return t.fatal.Load() || ending != nil && ending.Kind != Interrupted
}

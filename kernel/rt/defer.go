package rt

import (
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"
)

// Defers holds the deferred calls of one running function.
type Defers struct {
	calls     []deferred
	running   *Site // of the call that runs
	panicking bool
	value     any   // of the panic
	trace     Trace // of the panic, if it came from another goroutine
}

// A DeferStatement is what is known of a deferred call before it runs.
type DeferStatement struct {
	Site *Site // for a call into a library, which has no line of its own
	// Releases marks an Unlock or a Done. An exit or a deadlock runs these alone: it
	// would have ended a program, but here the lock lives on, and the next cell needs it.
	Releases bool
}

type deferred struct {
	*DeferStatement
	call func()
}

// panics counts the deferred calls that are running for a panic. While there are
// none, Recover has no need to look at the stack.
var panics atomic.Int64

// Guard runs a function's body and then its deferred calls.
func Guard(body func(*Defers)) { new(Defers).guard(body) }

// guard marks the start of the body on the stack, where Recover finds d.
//
//go:noinline
func (d *Defers) guard(body func(*Defers)) {
	defer d.unwind()
	body(d)
	runtime.KeepAlive(d)
}

// Defer is the defer statement.
func (s *DeferStatement) Defer(defers unsafe.Pointer, call func()) {
	d := (*Defers)(defers)
	d.calls = append(d.calls, deferred{s, call})
}

// unwind must be deferred. It takes over a panic, runs the calls that remain,
// and raises the panic again unless one of them recovered it.
func (d *Defers) unwind() {
	if len(d.calls) == 0 && !d.panicking {
		return
	}
	t := currentThread()
	if t.skipsDefers() {
		for _, c := range slices.Backward(d.calls) {
			if c.Releases && t.scheduled() == nil { // a run puts its locks back itself
				c.call()
			}
		}
		return
	}
	// No value means a return or a Goexit, and a Goexit cancels an earlier panic.
	recovered := recover()
	d.panicking, d.value, d.trace = recovered != nil, translate(recovered), nil
	if c, ok := recovered.(*carried); ok {
		d.trace = c.trace
	}
	if t.scope.ending.Load() != nil {
		defer t.scope.beginGrace()()
	}

	defer d.unwind() // has work only if a call below does not return
	for len(d.calls) > 0 {
		last := len(d.calls) - 1
		call := d.calls[last].call
		d.calls, d.running = d.calls[:last], d.calls[last].Site
		d.invoke(call)
	}
	if d.panicking {
		d.panicking = false
		if d.trace != nil {
			panic(&carried{d.value, d.trace})
		}
		Panic(d.value)
	}
}

// invoke marks a deferred call on the stack, where Recover finds d.
//
//go:noinline
func (d *Defers) invoke(call func()) {
	if d.panicking {
		panics.Add(1)
		defer panics.Add(-1)
	}
	call()
	runtime.KeepAlive(d)
}

// Recover is the builtin recover. It works only in a function that a panicking
// one has deferred: no other function's frame may stand between the two.
func Recover() any {
	if panics.Load() == 0 {
		return nil
	}
	callers := 0
	var leaving *Defers // the frames of its body stay on the stack after a recovered panic
	for frame := range stack() {
		switch {
		case leaving != nil:
			if frame.role == guards && (*Defers)(frame.native.Argument(0)) == leaving {
				leaving = nil
			}
		case frame.role == foreign:
			return nil
		case frame.site != nil && !frame.site.Function.Wrapper:
			if callers++; callers > 1 {
				return nil
			}
		case frame.role == runsDefer:
			d := (*Defers)(frame.native.Argument(0))
			if callers == 0 && !d.panicking {
				callers, leaving = 1, d
				continue // "defer recover()" speaks for the function that deferred it
			}
			if callers == 0 || !d.panicking {
				return nil
			}
			d.panicking = false
			return d.value
		}
	}
	return nil
}

package rt

import (
	"iter"
	"reflect"
	"runtime"
	"strings"
	"sync"

	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// A role says what a native call on the stack means to us.
type role int

const (
	foreign     role = iota // a library's code
	plumbing                // ours, yaegi's, reflect's or the runtime's
	callsNative             // a call of compiled code, on behalf of lowered code
	interprets              // the body of a lowered function
	runsDefer               // Defers.invoke
	guards                  // Defers.guard
)

var roles sync.Map // by return address

func roleOf(pc uintptr) role {
	if known, found := roles.Load(pc); found {
		return known.(role)
	}
	ours := reflect.TypeFor[Site]().PkgPath()
	r, name := foreign, ""
	if inlined := runtime.FuncForPC(pc - 1); inlined != nil {
		name = runtime.FuncForPC(inlined.Entry()).Name()
	}
	switch name {
	case machine.Interprets:
		r = interprets
	case machine.CallsNative, machine.CallsReflect:
		r = callsNative
	case ours + ".(*Defers).invoke":
		r = runsDefer
	case ours + ".(*Defers).guard":
		r = guards
	default:
		if machine.IsPlumbing(name) || strings.HasPrefix(name, ours) {
			r = plumbing
		}
	}
	roles.Store(pc, r)
	return r
}

// A stackFrame is a native call. If it interprets a function's body, it has a site.
type stackFrame struct {
	role      role
	native    machine.Frame
	site      *Site
	registers []reflect.Value
}

// stack yields the calling goroutine's frames, innermost first.
func stack() iter.Seq[stackFrame] {
	return func(yield func(stackFrame) bool) {
		for native, pc := range machine.Frames() {
			frame := stackFrame{role: roleOf(pc), native: native}
			if frame.role == interprets {
				frame.registers = native.Registers()
				frame.site = siteIn(frame.registers)
			}
			if !yield(frame) {
				return
			}
		}
	}
}

// The registers may be those of another goroutine, which is at rest.
//
//go:norace
func siteIn(registers []reflect.Value) *Site {
	for _, v := range registers {
		if v.Kind() == reflect.Pointer && v.Type() == reflect.TypeFor[*Site]() && v.CanAddr() {
			return *(**Site)(v.Addr().UnsafePointer())
		}
	}
	return nil
}

// userSites yields the user's lines on the stack, innermost first.
func userSites() iter.Seq[*Site] {
	return func(yield func(*Site) bool) {
		innermost := true
		for frame := range stack() {
			if innermost && frame.role == runsDefer {
				frame.site = (*Defers)(frame.native.Argument(0)).running
			}
			if frame.site != nil && frame.site.Position.Line != 0 {
				if innermost = false; !yield(frame.site) {
					return
				}
			}
		}
	}
}

func traceback() (trace Trace) {
	for site := range userSites() {
		trace = trace.from(site)
	}
	return trace
}

// from adds the next caller, if it is a line of the user's.
func (t Trace) from(site *Site) Trace {
	switch last := len(t) - 1; {
	case site == nil || site.Position.Line == 0:
	case last >= 0 && t[last].Position == site.Position:
		t[last].Repeats++
	default:
		t = append(t, Call{Position: site.Position})
	}
	return t
}

package rt

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"sync"
)

// Panic is the builtin panic.
func Panic(value any) { panic(value) }

// carried is a panic's value on its way up from another goroutine. Whoever recovers it unwraps it.
type carried struct {
	value any
	trace Trace // from another goroutine's stack
}

// String serves libraries that recover a panic and print it.
func (c *carried) String() string { return fmt.Sprint(c.value) }

// translate returns the value that Go would have panicked with. yaegi indexes
// and dereferences through package reflect, which words its faults otherwise.
// It must be called while the panic is still on the stack.
func translate(recovered any) any {
	switch value := recovered.(type) {
	case *carried:
		return value.value
	case *reflect.ValueError:
		if _, own := faultingFrame(); own && value.Kind == reflect.Invalid {
			return nilDereference()
		}
	case string:
		if value == "reflect.Value.Call: call of nil function" {
			return nilDereference()
		}
		if frame, own := faultingFrame(); own && strings.HasPrefix(value, "reflect") {
			if strings.HasSuffix(value, "slice overflow") {
				return runtimeError("runtime error: growslice: len out of range")
			}
			for _, bounds := range frame.site.Bounds {
				if err := bounds.check(frame.registers); err != nil {
					return err
				}
			}
		}
	}
	return recovered
}

// faultingFrame finds the innermost interpreted call, and reports whether the
// panic came from one of its own operations and not from something it called.
func faultingFrame() (frame stackFrame, own bool) {
	for frame := range stack() {
		if frame.role == callsNative || frame.role == interprets {
			return frame, frame.site != nil
		}
	}
	return stackFrame{}, false
}

// provoke returns the runtime error that fault raises.
func provoke(fault func()) (err runtime.Error) {
	defer func() { err = recover().(runtime.Error) }()
	fault()
	return nil
}

var nowhere *int

var nilDereference = sync.OnceValue(func() runtime.Error { return provoke(func() { *nowhere = 0 }) })

// NilDereference panics as following a nil pointer does.
func NilDereference() { panic(nilDereference()) }

// NegativeShift panics as shifting by count does.
func NegativeShift() {
	count := -1
	*nowhere = 1 << count
}

// A runtimeError is one that the runtime raises only for compiled code.
type runtimeError string

func (e runtimeError) Error() string { return string(e) }
func (e runtimeError) RuntimeError() {}

// Raise returns a helper that panics with a runtime error.
func Raise(message string) func() { return func() { panic(runtimeError(message)) } }

// LateYield panics as a yield does whose loop is over, given go/ssa's state of the loop.
func LateYield(state int) {
	const busy, done = -1, -2
	after := "function for loop body returned false"
	switch state {
	case busy:
		after = "loop body panic"
	case done:
		after = "whole loop exit"
	}
	panic(runtimeError("runtime error: range function continued iteration after " + after))
}

package machine

// yaegi allocates each variable and temporary of a function on every call, and a
// func value takes its arguments through package reflect. A routine uses its frames
// again, and interpreted callers find it behind the func value.

import (
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A routine is an interpreted function, declared or literal.
type routine struct {
	signature           reflect.Type
	results, parameters int
	body                *node
	first               step
	encloses            bool // a literal, which may outlive the call and keeps its frame

	cells           []*Record
	words, pointers int        // how many its frame needs for cells that hold only the one or the other
	mixed           []int      // the other cells
	idle            *sync.Pool // apart, or the runtime's list of pools would keep the interpreter alive
}

// An activation is a frame, with the memory that its cells stand for at first.
type activation struct {
	yaegiFrame
	homes    []unsafe.Pointer
	words    []uint64
	pointers []unsafe.Pointer
}

func newRoutine(function *node) *routine {
	signature := function.layout()
	r := &routine{signature: signature, results: signature.NumOut(), parameters: signature.NumIn(), body: function.child[3], idle: new(sync.Pool)}
	for i, t := range function.types {
		record := RecordOf(t)
		switch r.cells = append(r.cells, record); {
		case record.pointerBytes == 0:
			r.words += wordsOf(record)
		case record.size == wordSize:
			r.pointers++
		default:
			r.mixed = append(r.mixed, i)
		}
	}
	return r
}

func wordsOf(r *Record) int { return max(1, int(r.size+wordSize-1)/wordSize) }

// acquire returns a frame of zero values within outer.
func (r *routine) acquire(outer *yaegiFrame) *activation {
	a, _ := r.idle.Get().(*activation)
	if a == nil {
		a = r.allocate(outer.root)
	}
	a.anc = outer
	return a
}

func (r *routine) allocate(root *yaegiFrame) *activation {
	n := len(r.cells)
	words, pointers := make([]uint64, r.words), make([]unsafe.Pointer, n+r.pointers)
	a := &activation{homes: pointers[:n], words: words, pointers: pointers[n:]}
	a.root, a.data, pointers = root, make([]cell, n), a.pointers
	for i, record := range r.cells {
		switch {
		case record.pointerBytes == 0:
			a.homes[i], words = unsafe.Pointer(&words[0]), words[wordsOf(record):]
		case record.size == wordSize:
			a.homes[i], pointers = unsafe.Pointer(&pointers[0]), pointers[1:]
		default:
			a.homes[i] = Allocate(record)
		}
		a.data[i] = variableAt(record, a.homes[i])
	}
	return a
}

// release makes a frame as new, and keeps it for another call.
// A call that panics never gets here, so a traceback can still read its frame.
func (r *routine) release(a *activation) {
	if r.encloses {
		return
	}
	data := a.data[:len(a.homes)]
	for i, home := range a.homes {
		if data[i].ptr != home { // a temporary that has stood for a field or an element
			data[i] = variableAt(r.cells[i], home)
		}
	}
	clear(a.words)
	clear(a.pointers)
	for _, i := range r.mixed {
		data[i].value().SetZero()
	}
	a.anc = nil
	r.idle.Put(a)
}

// interpret runs a call. A traceback finds f among its arguments.
//
//go:noinline
func interpret(f *yaegiFrame, next step) {
	for next != nil {
		next = next(f)
	}
	runtime.KeepAlive(f)
}

// A closure is a routine, with the frame that it was written in.
type closure struct {
	*routine
	outer *yaegiFrame
}

// funcValue returns a func value that both compiled and interpreted code can call.
func (r *routine) funcValue(outer *yaegiFrame) unsafe.Pointer {
	c := closure{r, outer}
	relay := NewRelay(cellOf(reflect.MakeFunc(r.signature, c.callFromNative)).ptr, "")
	relay.interpreted = c
	return unsafe.Pointer(relay)
}

func (c closure) callFromNative(args []reflect.Value) []reflect.Value {
	a := c.acquire(c.outer)
	for i, arg := range args {
		a.data[c.results+i].value().Set(arg)
	}
	interpret(&a.yaegiFrame, c.first)
	results := make([]reflect.Value, c.results)
	for i, record := range c.cells[:c.results] {
		result := variableAt(record, Allocate(record))
		copyValue(record, result.ptr, a.data[i].address())
		results[i] = result.value()
	}
	c.release(a)
	return results
}

// closureBehind returns what a call of the func value fn comes to, or nil if that is compiled code.
func closureBehind(fn unsafe.Pointer) *closure {
	for relay := relayBehind(fn); relay != nil; relay = AsRelay(atomic.LoadPointer(&relay.target)) {
		if relay.interpreted.routine != nil {
			return &relay.interpreted
		}
	}
	return nil
}

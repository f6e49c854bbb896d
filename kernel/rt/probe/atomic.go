package probe

// Locks and counters are most of what a search spends its time on, so the commonest
// of their operations are wrapped without package reflect.

import (
	"reflect"
	"unsafe"

	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/kernel/rt/forge"
)

// as views a func as one whose parameters are stored alike.
func as[F any](fn any) F {
	word := forge.FuncPointer(fn)
	return *(*F)(unsafe.Pointer(&word))
}

// direct returns nil unless the function has a common shape.
func (f function) direct(model, plain any) any {
	t := f.signature
	if t.NumIn() == 0 || t.In(0).Kind() != reflect.Pointer {
		return nil
	}
	if model != nil && t.NumIn() == 1 && t.NumOut() == 0 {
		model, plain := as[func(*sim.G, unsafe.Pointer)](model), as[func(unsafe.Pointer)](plain)
		return func(p unsafe.Pointer) {
			if g := sim.Current(); g != nil {
				model(g, p)
			} else {
				plain(p)
			}
		}
	}
	if f.path != "sync/atomic" || t.NumOut() != 1 || t.NumIn() > 2 {
		return nil
	}
	switch t.Out(0).Kind() {
	case reflect.Bool:
		return directAtomic[bool](f, plain)
	case reflect.Int32, reflect.Uint32:
		return directAtomic[int32](f, plain)
	case reflect.Int64, reflect.Uint64:
		return directAtomic[int64](f, plain)
	default:
		return nil
	}
}

func directAtomic[T any](f function, plain any) any {
	use, size := f.atomicUse(), f.signature.In(0).Elem().Size()
	note := func(p unsafe.Pointer) {
		if g := sim.Current(); g != nil && p != nil {
			g.Atomic(p, size, use, here(0))
		}
	}
	if f.signature.NumIn() == 1 {
		load := as[func(unsafe.Pointer) T](plain)
		return func(p unsafe.Pointer) T { note(p); return load(p) }
	}
	update := as[func(unsafe.Pointer, T) T](plain)
	return func(p unsafe.Pointer, operand T) T { note(p); return update(p, operand) }
}

func (f function) atomicUse() sim.Use {
	switch {
	case f.startsWith("Load") && !f.startsWith("LoadOr", "LoadAnd"):
		return sim.Load
	case f.startsWith("Store"):
		return sim.Store
	}
	return sim.Update
}

func (f function) atomic(inner call) call {
	isMap := f.path == "sync" && f.receiver == "Map"
	if f.path != "sync/atomic" && !isMap {
		return nil
	}
	use, size := f.atomicUse(), f.signature.In(0).Elem().Size()
	if f.startsWith("CompareAndSwap") && !isMap {
		return func(g *sim.G, args []reflect.Value) []reflect.Value {
			p, site := unsafe.Pointer(notNil((*byte)(args[0].UnsafePointer()))), here(0)
			g.Atomic(p, size, sim.Load, site)
			results := inner(g, args)
			if results[0].Bool() {
				g.Swapped(p, size, site)
			}
			return results
		}
	}
	return before(inner, func(g *sim.G, args []reflect.Value) {
		switch {
		case args[0].IsNil():
		case isMap:
			g.Atomic(args[0].UnsafePointer(), 0, use, nil)
			if len(args) > 1 {
				g.NoteKey(args[1])
			}
		default:
			g.Atomic(args[0].UnsafePointer(), size, use, here(0))
		}
	})
}

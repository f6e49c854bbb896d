package forge

import (
	"reflect"
	"runtime"
	"unsafe"
)

// A table is the runtime's list of one type's methods for one interface.
type table struct {
	iface, typ *record
	hash       uint32
	code       [1]uintptr // as many as the interface has methods
}

type tableKey struct{ iface, typ *record }

func (i *Interface) tab() unsafe.Pointer { return (*words)(unsafe.Pointer(i)).first }

// MethodFunc returns the index'th method of a non-empty interface value as a
// func value, whose first argument is Data.
//
//go:nocheckptr
func (i Interface) MethodFunc(index int) unsafe.Pointer {
	first := &(*table)(i.tab()).code
	return unsafe.Add(unsafe.Pointer(first), index*int(unsafe.Sizeof(uintptr(0))))
}

// dynamic returns the type of the value in i, an interface of type t.
func (t *Type) dynamic(i Interface) *record {
	switch {
	case i.Tab == 0:
		return nil
	case t.IsEmptyInterface():
		return current((*record)(i.tab()))
	}
	return current((*table)(i.tab()).typ)
}

// tabFor returns the first word of an interface of type t that holds a typ, or
// 0 if typ does not implement t.
func (t *Type) tabFor(typ *record) uintptr {
	if t.IsEmptyInterface() {
		return uintptr(unsafe.Pointer(typ))
	}
	key := tableKey{t.record(), typ}
	if tab, found := t.tables.Load(key); found {
		return tab.(uintptr)
	}
	var made Interface
	if typ.reflected().Implements(t.Real()) {
		reflect.NewAt(t.Real(), unsafe.Pointer(&made)).Elem().Set(reflect.Zero(typ.reflected()))
	}
	t.tables.Store(key, made.Tab)
	return made.Tab
}

// Box puts a copy of the value at p, of type from, in an interface of type t.
func (t *Type) Box(from *Type, p unsafe.Pointer) Interface {
	r := from.record()
	if r.flags&isDirect != 0 {
		return t.holding(r, *(*unsafe.Pointer)(p))
	}
	data := allocate(r)
	move(r, data, p)
	return t.holding(r, data)
}

func (t *Type) holding(r *record, data unsafe.Pointer) Interface {
	tab := t.tabFor(r)
	if tab == 0 {
		// Only code from before a method was redefined can get here.
		panic(assertionError(nil, r, t))
	}
	return Interface{tab, data}
}

// Wrap puts a native value in an interface of type t.
func (t *Type) Wrap(value any) Interface {
	if value == nil {
		return Interface{}
	}
	w := (*words)(unsafe.Pointer(&value))
	return t.holding((*record)(w.first), w.second)
}

// Unwrap returns the value in i, an interface of type t.
func (t *Type) Unwrap(i Interface) any {
	return *(*any)(unsafe.Pointer(&words{unsafe.Pointer(t.dynamic(i)), i.Data}))
}

// Assert stores i.(to) at dst, where i is an interface of type t. If the
// assertion fails it stores the zero value.
func (t *Type) Assert(i Interface, to *Type, dst unsafe.Pointer) bool {
	held := t.dynamic(i)
	if to.Kind == reflect.Interface {
		*(*Interface)(dst) = Interface{}
		if held == nil {
			return false
		}
		tab := to.tabFor(held)
		if tab != 0 {
			*(*Interface)(dst) = Interface{tab, i.Data}
		}
		return tab != 0
	}
	wanted := to.record()
	if held != wanted {
		clearMemory(wanted, dst)
		return false
	}
	unpack(held, i.Data, dst)
	return true
}

var zeros [128]uint64

func clearMemory(r *record, p unsafe.Pointer) {
	if r.size <= unsafe.Sizeof(zeros) {
		move(r, p, unsafe.Pointer(&zeros))
	} else {
		move(r, p, allocate(r))
	}
}

func unpack(r *record, data, dst unsafe.Pointer) {
	if r.flags&isDirect != 0 {
		*(*unsafe.Pointer)(dst) = data
	} else {
		move(r, dst, data)
	}
}

// AssertionError returns the error that Go raises when i.(to) fails.
func (t *Type) AssertionError(i Interface, to *Type) error {
	return assertionError(t.record(), t.dynamic(i), to)
}

func assertionError(iface, held *record, to *Type) error {
	mirror := &struct {
		iface, held, asserted *record
		missingMethod         string
	}{iface: iface, held: held, asserted: to.record()}
	if to.Kind == reflect.Interface {
		mirror.iface = nil
		if held != nil {
			mirror.missingMethod = missingMethod(held.reflected(), to.Real())
		}
	}
	return (*runtime.TypeAssertionError)(unsafe.Pointer(mirror))
}

// missingMethod names the first method of iface that typ lacks. Package reflect
// does not show unexported methods, so the first of those stands for them all.
func missingMethod(typ, iface reflect.Type) string {
	for wanted := range iface.Methods() {
		had, found := typ.MethodByName(wanted.Name)
		if !found || reflect.Zero(typ).Method(had.Index).Type() != wanted.Type {
			return wanted.Name
		}
	}
	return ""
}

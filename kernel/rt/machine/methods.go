package machine

import (
	"reflect"
	"slices"
	"unsafe"
)

// A Method belongs to an interface or to a concrete type.
type Method struct {
	Name, PkgPath string       // PkgPath is empty if the name is exported
	Type          reflect.Type // without the receiver
	// Code takes the receiver first, and InterfaceCode an interface's data word.
	Code, InterfaceCode unsafe.Pointer
}

func (m Method) nameOffset() int32 {
	if m.PkgPath != "" {
		return nameOffset(m.Name, m.PkgPath, 0)
	}
	return nameOffset(m.Name, "", nameExported)
}

func (m Method) typeOffset() int32 { return offsetOf(unsafe.Pointer(RecordOf(m.Type))) }

// A MethodSet holds the methods of a record from NewRecord. It is not safe for
// concurrent use, but other goroutines may use the type while it changes.
type MethodSet struct {
	Of      *Record
	methods []Method
	// A change is written beside the table in use, which others may be reading.
	inUse, spare []methodRecord
}

// Set replaces the methods, which are in the compiler's order. If the type has
// been used, [Refresh] must follow.
//
//go:norace
func (s *MethodSet) Set(methods []Method) {
	if len(s.spare) < len(methods) {
		room := 2 * len(methods)
		s.spare = unsafe.Slice((*methodRecord)(fromArena(uintptr(room)*unsafe.Sizeof(methodRecord{}), true)), room)
	}
	exported, old := 0, 0
	for i, m := range methods {
		// Most are as they were, and in the same order: copying those is much quicker.
		if ahead := slices.Index(s.methods[old:min(old+2, len(s.methods))], m); ahead >= 0 {
			s.spare[i], old = s.inUse[old+ahead], old+ahead+1
		} else {
			s.spare[i] = methodRecord{m.nameOffset(), m.typeOffset(), offsetOf(m.InterfaceCode), offsetOf(m.Code)}
		}
		if m.PkgPath == "" {
			exported++
		}
	}
	s.methods, s.inUse, s.spare = methods, s.spare, s.inUse
	list := s.Of.methodList()
	if len(methods) > 0 {
		list.offset = uint32(uintptr(unsafe.Pointer(&s.inUse[0])) - uintptr(unsafe.Pointer(list)))
	}
	list.count, list.exported = uint16(len(methods)), uint16(exported)
}

// codeFor returns what belongs in the type's itab for iface, or nil if it lacks a method.
func (s *MethodSet) codeFor(iface reflect.Type) (code []uintptr) {
	for wanted := range iface.Methods() {
		i := slices.IndexFunc(s.methods, func(m Method) bool {
			return m.Name == wanted.Name && m.PkgPath == wanted.PkgPath && m.Type == wanted.Type
		})
		if i < 0 {
			return nil
		}
		code = append(code, uintptr(s.methods[i].InterfaceCode))
	}
	return code
}

package forge

import (
	"reflect"
	"unsafe"
)

// An Upgrade brings values up to date after SetMethods has replaced a type.
// An interface made earlier still names the old type, and native code would
// miss its new methods. The zero value is ready to use.
type Upgrade struct {
	seen    map[region]bool
	reaches map[reflect.Type]bool
	pending []reflect.Value
}

type region struct {
	typ    reflect.Type
	start  unsafe.Pointer
	length int
}

// Visit upgrades all that the variable at p leads to. It cannot look inside
// closures and channels, nor into any library's structs but errors and lists.
func (u *Upgrade) Visit(t *Type, p unsafe.Pointer) {
	if u.seen == nil {
		u.seen, u.reaches = map[region]bool{}, map[reflect.Type]bool{}
	}
	for u.pending = append(u.pending, reflect.NewAt(t.Real(), p).Elem()); len(u.pending) > 0; {
		v := u.pending[len(u.pending)-1]
		u.pending = u.pending[:len(u.pending)-1]
		u.visit(v)
	}
}

// mayHoldInterface is true also of every recursive type.
func (u *Upgrade) mayHoldInterface(t reflect.Type) (may bool) {
	if known, found := u.reaches[t]; found {
		return known
	}
	u.reaches[t] = true
	defer func() { u.reaches[t] = may }()
	switch t.Kind() {
	case reflect.Interface:
		return true
	case reflect.Map:
		return u.mayHoldInterface(t.Key()) || u.mayHoldInterface(t.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return u.mayHoldInterface(t.Elem())
	case reflect.Struct:
		if path := t.PkgPath(); path == "" || path == "fmt" || path == "errors" || path == "container/list" || IsForged(t) {
			for field := range t.Fields() {
				may = may || u.mayHoldInterface(field.Type)
			}
		}
	}
	return may
}

func (u *Upgrade) firstSight(v reflect.Value, length int) bool {
	r := region{v.Type(), v.UnsafePointer(), length}
	seen := u.seen[r]
	u.seen[r] = true
	return !seen && !v.IsNil()
}

// visit takes an addressable value, and reports whether it changed that value's own memory.
func (u *Upgrade) visit(v reflect.Value) (changed bool) {
	if !u.mayHoldInterface(v.Type()) {
		return false
	}
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() // it may be an unexported field
	switch v.Kind() {
	case reflect.Interface:
		return !v.IsNil() && u.visitInterface(v)
	case reflect.Pointer:
		if u.firstSight(v, 0) {
			u.pending = append(u.pending, v.Elem())
		}
	case reflect.Map:
		if u.firstSight(v, 0) {
			u.visitMap(v)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			changed = u.visit(v.Field(i)) || changed
		}
	default:
		if v.Kind() == reflect.Array || u.firstSight(v, v.Len()) {
			for i := range v.Len() {
				changed = u.visit(v.Index(i)) || changed
			}
		}
	}
	return changed
}

func (u *Upgrade) visitInterface(v reflect.Value) (changed bool) {
	old := v.Elem().Type()
	latest := current(recordOf(old)).reflected()
	held := reflect.New(latest)
	Store(held.UnsafePointer(), v.Elem())
	if changed = u.visit(held.Elem()) || latest != old; changed && latest.Implements(v.Type()) {
		v.Set(held.Elem())
	}
	return changed
}

func (u *Upgrade) visitMap(m reflect.Value) {
	for _, oldKey := range m.MapKeys() {
		key, value := reflect.New(m.Type().Key()).Elem(), reflect.New(m.Type().Elem()).Elem()
		oldValue := m.MapIndex(oldKey)
		if !oldValue.IsValid() {
			continue // the key holds a NaN
		}
		key.Set(oldKey)
		value.Set(oldValue)
		if keyChanged, valueChanged := u.visit(key), u.visit(value); keyChanged || valueChanged {
			m.SetMapIndex(oldKey, reflect.Value{})
			m.SetMapIndex(key, value)
		}
	}
}

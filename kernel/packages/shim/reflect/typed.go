// Package reflect stands in for the generic part of reflect in a cell.
package reflect

import "reflect"

// TypeFor returns the Type of T.
func TypeFor[T any]() reflect.Type {
	return reflect.TypeOf(new(T)).Elem()
}

// TypeAssert is v.Interface().(T), with its second result.
func TypeAssert[T any](v reflect.Value) (T, bool) {
	if !v.IsValid() {
		panic(&reflect.ValueError{Method: "reflect.TypeAssert", Kind: reflect.Invalid})
	}
	if !v.CanInterface() {
		panic("reflect.TypeAssert: cannot return value obtained from unexported field or method")
	}
	value, ok := v.Interface().(T)
	return value, ok
}

package tutorial

import "reflect"

// adaptable reports whether a value of type from can stand in for a to. Funcs
// are compared by shape at every depth, so that an answer may spell out
// func(*loop.Task) error where the exercise says loop.Coro.
func adaptable(from, to reflect.Type) bool {
	switch {
	case from.AssignableTo(to), from.Kind() == to.Kind() && from.Kind() == reflect.Func && from.ConvertibleTo(to):
		return true
	case from.Kind() != reflect.Func || to.Kind() != reflect.Func,
		from.NumIn() != to.NumIn(), from.NumOut() != to.NumOut(), from.IsVariadic() != to.IsVariadic():
		return false
	}
	for i := range from.NumIn() {
		if !adaptable(to.In(i), from.In(i)) {
			return false
		}
	}
	for i := range from.NumOut() {
		if !adaptable(from.Out(i), to.Out(i)) {
			return false
		}
	}
	return true
}

// adapt returns v as a to. Its type must be adaptable.
func adapt(v reflect.Value, to reflect.Type) reflect.Value {
	from := v.Type()
	if from.ConvertibleTo(to) {
		return v.Convert(to)
	}
	if v.IsNil() {
		return reflect.Zero(to)
	}
	call := v.Call
	if from.IsVariadic() {
		call = v.CallSlice
	}
	return reflect.MakeFunc(to, func(args []reflect.Value) []reflect.Value {
		for i := range args {
			args[i] = adapt(args[i], from.In(i))
		}
		results := call(args)
		for i := range results {
			results[i] = adapt(results[i], to.Out(i))
		}
		return results
	})
}

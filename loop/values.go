package loop

import "slices"

// A binding is one task-local value. A list of them is never changed in place,
// so a child can share its parent's.
type binding struct{ key, value any }

func bind(values []binding, key, value any) []binding {
	values = slices.DeleteFunc(slices.Clone(values), func(b binding) bool { return b.key == key })
	return append(values, binding{key, value})
}

// inheritance returns the task-local values that the caller passes on.
func (l *EventLoop) inheritance() []binding {
	if l.inside() {
		if t := l.current(); t != nil {
			return t.values
		}
		if l.callbackValues != nil {
			return l.callbackValues
		}
	}
	return l.values
}

// SetValue stores a task-local value under a comparable key. Tasks spawned from
// now on inherit it; what they store is their own. [Local] is the typed form.
func (t *Task) SetValue(key, value any) { t.values = bind(t.values, key, value) }

// Value returns the task-local value under key, or nil.
func (t *Task) Value(key any) any {
	for _, b := range t.values {
		if b.key == key {
			return b.value
		}
	}
	return nil
}

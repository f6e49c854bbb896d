package durable

import "github.com/loopbook/loopbook/loop"

// Step is [Do] for a step with a result. The result is stored as JSON, and one
// that would not come back whole stops the workflow with [ErrUnstorable].
func Step[T any](name string, run loop.Async[T], opts ...StepOption) loop.Async[T] {
	return func(t *loop.Task) (T, error) {
		var result, zero T
		if err := t.Await(DoInto(name, &result, loop.Into(&result, run), opts...)); err != nil {
			return zero, err
		}
		return result, nil
	}
}

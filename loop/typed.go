package loop

import (
	"context"
	"time"
)

// An Async is a coroutine with a result.
type Async[T any] func(t *Task) (T, error)

// Await runs a on t, and returns its result. It is [Task.Await] for an Async.
func Await[T any](t *Task, a Async[T]) (T, error) {
	if a == nil {
		panic("loop: Await needs a coroutine, and got nil")
	}
	var result T
	err := t.Await(func(t *Task) error {
		var err error
		result, err = a(t)
		return err
	})
	return result, err
}

// Into makes a [Coro] of a, for wherever one is wanted. If a succeeds, its
// result is stored in *dst.
func Into[T any](dst *T, a Async[T]) Coro {
	if dst == nil || a == nil {
		panic("loop: a result needs a coroutine and a place to go, and one of them is nil")
	}
	return NamedAfter(a, func(t *Task) error {
		result, err := a(t)
		if err == nil {
			*dst = result
		}
		return err
	})
}

// Collect is [Gather] with results. They come in the order of the arguments,
// whatever the order in which the tasks finish.
func Collect[T any](as ...Async[T]) Async[[]T] {
	return func(t *Task) ([]T, error) {
		results := make([]T, len(as))
		cs := make([]Coro, len(as))
		for i := range as {
			if as[i] == nil {
				panic("loop: Collect needs coroutines, and one of those that it was given is nil")
			}
			cs[i] = Into(&results[i], as[i])
		}
		if err := t.Await(Gather(cs...)); err != nil {
			return nil, err
		}
		return results, nil
	}
}

// WaitForValue is [WaitFor] for a coroutine with a result.
func WaitForValue[T any](d time.Duration, a Async[T]) Async[T] {
	return func(t *Task) (T, error) {
		var result T
		err := t.Await(WaitFor(d, Into(&result, a)))
		return result, err
	}
}

// BlockingValue is [Blocking] for work with a result.
func BlockingValue[T any](work func(ctx context.Context) (T, error)) Async[T] {
	return func(t *Task) (T, error) {
		var result, zero T
		err := t.Await(Blocking(func(ctx context.Context) error {
			var err error
			result, err = work(ctx)
			return err
		}))
		if err != nil {
			return zero, err // after a cancellation, work may yet write its result
		}
		return result, nil
	}
}

// A Local is a task-local variable: each task has its own value, which begins as
// its parent's was when it was spawned. The zero value is ready to use.
type Local[T any] struct {
	// Default is the value of a task that has neither set nor inherited one.
	Default T
	key     byte // only its address matters
}

// Get returns t's value.
func (v *Local[T]) Get(t *Task) T {
	if value, ok := t.Value(&v.key).(*T); ok {
		return *value
	}
	return v.Default
}

// Set changes t's value, and that of the tasks that it spawns from now on.
func (v *Local[T]) Set(t *Task, value T) { t.SetValue(&v.key, &value) }

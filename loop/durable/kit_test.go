package durable

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantError checks the kind of an error, and that it mentions each of words.
func wantError(t testing.TB, err, kind error, words ...string) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("got %v, want %v", err, kind)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q does not mention %q", err, word)
		}
	}
}

func tempFile(t testing.TB) string { return filepath.Join(t.TempDir(), "store.db") }

func openStore(t testing.TB, path string) *Store {
	t.Helper()
	store, err := Open(path)
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

// virtually runs main on the virtual clock. Any warning is an ErrDeadlock, so no test overlooks it.
func virtually(main loop.Coro, opts ...loop.Option) error {
	var warning error
	note := loop.OnWarning(func(message string, _ error) { warning = errors.Join(loop.ErrDeadlock, errors.New(message)) })
	err := loop.Run(main, append(opts, loop.VirtualClock(), loop.SlowAfter(0), note)...)
	if warning != nil {
		return warning
	}
	return err
}

func sequence(parts ...loop.Coro) loop.Coro {
	return func(t *loop.Task) error {
		for _, part := range parts {
			if err := t.Await(part); err != nil {
				return err
			}
		}
		return nil
	}
}

func nothing(*loop.Task) error { return nil }

func failWith(err error) loop.Coro { return func(*loop.Task) error { return err } }

func constant[T any](value T) loop.Async[T] {
	return func(*loop.Task) (T, error) { return value, nil }
}

// discard is a step whose result nobody reads.
func discard[T any](name string, value T) loop.Coro {
	return loop.Into(new(T), Step(name, constant(value)))
}

// A journal lists the steps whose code ran.
type journal []string

func (j *journal) step(name string, latency time.Duration) loop.Coro {
	return Do(name, func(t *loop.Task) error {
		*j = append(*j, name)
		return t.Await(loop.Sleep(latency))
	})
}

func (j *journal) want(t testing.TB, names string) {
	t.Helper()
	if got := strings.Join(*j, " "); got != names {
		t.Errorf("ran %q, want %q", got, names)
	}
	*j = nil
}

func wantStatus(t testing.TB, store *Store, want string) {
	t.Helper()
	list, err := store.Workflows()
	must(t, err)
	if len(list) != 1 || list[0].Status != want {
		t.Errorf("want one workflow that is %s, got\n%v", want, list)
	}
}

// elapsed runs main on the virtual clock, and returns how long it took there.
func elapsed(main loop.Coro) (d time.Duration, err error) {
	err = virtually(func(t *loop.Task) error {
		defer func() { d = t.Loop().Now() }()
		return t.Await(main)
	})
	return d, err
}

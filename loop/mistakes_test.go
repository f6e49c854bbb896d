package loop_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/internal/looptest"
)

// explained returns the error of a run and its warnings, as one text.
func explained(t *testing.T, main loop.Coro, opts ...loop.Option) (string, error) {
	looptest.NoLeaks(t)
	var text strings.Builder
	err := loop.Run(main, append(append([]loop.Option{loop.SlowAfter(0)}, opts...), loop.VirtualClock(), loop.OnWarning(func(message string, _ error) { text.WriteString(message + "\n") }))...)
	if err != nil {
		text.WriteString(err.Error())
	}
	return text.String(), err
}

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestDeadlockSaysWhoWaitsForWhat(t *testing.T) {
	var fork, knife loop.Lock
	eat := func(first, second *loop.Lock) loop.Coro {
		return func(t *loop.Task) error {
			return errors.Join(t.Await(first.Acquire), t.Await(loop.Sleep(0)), t.Await(second.Acquire))
		}
	}
	text, err := explained(t, loop.Gather(loop.Named("left", eat(&fork, &knife)), loop.Named("right", eat(&knife, &fork))))
	if !errors.Is(err, loop.ErrDeadlock) {
		t.Errorf("got %v", err)
	}
	mentions(t, text, "(left) waits for a Lock held by right", "(right) waits for a Lock held by left", "mistakes_test.go:")
}

func TestAnErrorThatNobodyRetrievesIsReported(t *testing.T) {
	text, _ := explained(t, func(t *loop.Task) error {
		t.Spawn(failing(0), loop.WithName("toast"))
		return t.Await(loop.Sleep(time.Second))
	})
	mentions(t, text, "toast", "retrieved")

	text, _ = explained(t, func(t *loop.Task) error {
		_ = t.Await(loop.Join(t.Spawn(failing(0))))
		return nil
	})
	if text != "" {
		t.Errorf("a retrieved error was reported: %s", text)
	}
}

func burn(*loop.Task) error { panic("fire") }

func TestAPanicBecomesTheTasksError(t *testing.T) {
	_, err := explained(t, loop.Gather(burn, loop.Sleep(time.Hour)))
	panicked, ok := errors.AsType[*loop.PanicError](err)
	if !ok || panicked.Value != "fire" {
		t.Fatalf("got %v", err)
	}
	mentions(t, panicked.Traceback, "burn", "mistakes_test.go")
}

func TestAwaitingWithTheWrongHandleNamesTheRule(t *testing.T) {
	text, _ := explained(t, func(parent *loop.Task) error {
		return parent.Await(loop.Gather(func(*loop.Task) error { return parent.Await(loop.Sleep(0)) }))
	})
	mentions(t, text, "may only await on its own task")

	text, _ = explained(t, func(t *loop.Task) error {
		outcome := make(chan error)
		go func() { outcome <- t.Await(loop.Sleep(0)) }()
		return <-outcome
	})
	mentions(t, text, "goroutine")
}

func TestATaskThatHoldsTheLoopIsNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hold := func(d time.Duration) string {
			text, _ := explained(t, loop.Named("hog", func(t *loop.Task) error {
				time.Sleep(d)
				return t.Await(loop.Sleep(0))
			}), loop.SlowAfter(time.Second))
			return text
		}
		mentions(t, hold(2*time.Second), "hog", "held the loop", "loop.Blocking", "mistakes_test.go:")
		if text := hold(900 * time.Millisecond); text != "" {
			t.Errorf("a step within the limit was warned about: %s", text)
		}
	})
}

func TestAWaitWithNoTaskIsRefusedEvenIfItNeedNotPause(t *testing.T) {
	set, queue := new(loop.Event), loop.NewQueue[int](2)
	set.Set()
	queue.TryPut(1)
	for name, c := range map[string]loop.Coro{
		"Lock": new(loop.Lock).Acquire, "Semaphore": loop.NewSemaphore(1).Acquire, "Event": set.Wait,
		"Put": queue.Put(2), "Get": loop.Into(new(int), queue.Get), "Queue.Join": new(loop.Queue[int]).Join,
		"Condition": new(loop.Condition).WaitFor(func() bool { return true }), "Barrier": loop.NewBarrier(1).Wait,
		"Wait": loop.Wait(loop.AllDone), "Gather": loop.Gather(), "Join": loop.Join(nil), "Sleep": loop.Sleep(0),
	} {
		t.Run(name, func(t *testing.T) {
			defer func() { mentions(t, fmt.Sprint(recover()), "this is no task") }()
			_ = c(nil)
		})
	}
}

func TestMisuseIsNamedWithItsLine(t *testing.T) {
	other := loop.New()
	foreign := other.Spawn(loop.Sleep(time.Hour))
	defer other.Close()
	for want, c := range map[string]loop.Coro{
		"Join can only wait for a task on its own":   loop.Join(foreign),
		"Shield can only wait for a task on its own": loop.Shield(foreign),
		"Wait can only wait for a task on its own":   loop.Wait(loop.AllDone, foreign),
		"needs a task that Spawn returned":           loop.Join(nil),
		"needs AllDone":                              loop.Wait(7),
		"loop.NewBarrier":                            new(loop.Barrier).Wait,
		"cannot Join itself":                         func(t *loop.Task) error { return t.Await(loop.Join(t)) },
		"lock is not held":                           func(t *loop.Task) error { return t.Await(new(loop.Condition).Wait) },
		"Blocking needs a function":                  func(t *loop.Task) error { return t.Await(loop.Blocking(nil)) },
		"make one with loop.New":                     func(*loop.Task) error { return new(loop.EventLoop).RunForever() },
	} {
		text, _ := explained(t, c)
		mentions(t, text, want, "mistakes_test.go:")
	}
}

func TestSwallowedCancellationCannotHangRun(t *testing.T) {
	for _, wait := range []loop.Coro{loop.Sleep(0), loop.Sleep(time.Hour), new(loop.Event).Wait, new(loop.Promise).Wait} {
		cleanedUp := false
		text, err := explained(t, func(t *loop.Task) error {
			t.Spawn(func(t *loop.Task) error {
				defer func() { cleanedUp = true }()
				for {
					_ = t.Await(wait)
				}
			}, loop.WithName("mule"))
			return t.Await(loop.Sleep(0))
		})
		if err != nil || !cleanedUp {
			t.Errorf("got %v, and cleanedUp = %t", err, cleanedUp)
		}
		mentions(t, text, "mule", "ended by force")
	}
}

func TestAContextStopsARunAndItsBlockingWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := explained(t, loop.Blocking(func(ctx context.Context) error {
		cancel()
		<-ctx.Done()
		return ctx.Err()
	}), loop.WithContext(ctx))
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestGoroutinesCanCallIn(t *testing.T) {
	looptest.NoLeaks(t)
	const callers, calls = 8, 200
	l, count := loop.New(), 0
	var wg sync.WaitGroup
	for range callers {
		wg.Go(func() {
			for range calls {
				l.CallSoon(func() { count++ })
				l.Spawn(func(*loop.Task) error { count++; return nil })
			}
		})
	}
	go func() {
		wg.Wait()
		l.CallSoon(func() { l.CallSoon(l.Stop) })
	}()
	if err := errors.Join(l.RunForever(), l.Close()); err != nil || count != 2*callers*calls {
		t.Errorf("counted %d, with %v", count, err)
	}
}

func TestAHeldLoopWaitsForItsGoroutine(t *testing.T) {
	var got string
	idle := make(chan struct{})
	whenIdle := loop.Observe(func(e loop.TraceEvent) {
		if e.Kind == "idle" && e.Turn == 1 {
			close(idle)
		}
	})
	_, err := explained(t, func(t *loop.Task) (err error) {
		future, release := loop.NewFuture[string](), t.Loop().Hold()
		go func() {
			defer release()
			<-idle
			future.Resolve("late")
		}()
		got, err = loop.Await(t, future.Result)
		return err
	}, whenIdle)
	if got != "late" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestTasksGoByTheirFunctionsNames(t *testing.T) {
	_, err := explained(t, func(task *loop.Task) error {
		child := task.Spawn(burn)
		child.Cancel()
		if name := task.Spawn(loop.Sleep(0)).Name(); name != "Sleep" {
			t.Errorf("a task that only yields is called %q", name)
		}
		if child.Name() != "burn" {
			t.Errorf("the task is called %q", child.Name())
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

package loop_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
)

var errFlush = errors.New("flush failed")

type flushError struct{ cause error }

func (e *flushError) Error() string { return "flush failed" }
func (e *flushError) Unwrap() error { return e.cause }

// cleanUps are the ways in which a task can add its own error to a cancellation.
var cleanUps = map[string]func(cancelled error) error{
	"joined":     func(err error) error { return errors.Join(err, errFlush) },
	"two verbs":  func(err error) error { return fmt.Errorf("%w: %w", errFlush, err) },
	"own type":   func(err error) error { return &flushError{err} },
	"in place":   func(error) error { return errFlush },
	"words only": func(err error) error { return fmt.Errorf("flush failed: %w", err) },
}

func inGroup(body loop.Coro, children ...loop.Coro) loop.Coro {
	return loop.Group(func(t *loop.Task, g *loop.TaskGroup) error {
		for _, c := range children {
			g.Spawn(c)
		}
		return t.Await(body)
	})
}

func TestACleanUpErrorIsNeverLost(t *testing.T) {
	long := loop.Sleep(time.Hour)
	timed := func(c loop.Coro) loop.Coro { return loop.WaitFor(time.Second, c) }
	for way, cleanUp := range cleanUps {
		c := func(t *loop.Task) error { return cleanUp(t.Await(long)) }
		returned := map[string]loop.Coro{
			"WaitFor":             timed(c),
			"nested WaitFor":      timed(loop.WaitFor(time.Minute, c)),
			"a group's child":     inGroup(long, c, failing(time.Second)),
			"a group's body":      inGroup(c, failing(time.Second)),
			"a failing body":      inGroup(failing(time.Second), c),
			"a group timed out":   timed(inGroup(long, long, c)),
			"a group in a group":  inGroup(long, inGroup(loop.Sleep(0), c), failing(time.Second)),
			"a timed-out Gather":  timed(loop.Gather(c, long)),
			"a Gather in a group": inGroup(loop.Gather(c), failing(time.Second)),
		}
		for name, program := range returned {
			text, err := explained(t, program)
			_, typed := errors.AsType[*flushError](err)
			if err == nil || err.Error() != text || !strings.Contains(text, "flush failed") || errors.Is(err, loop.ErrCancelled) ||
				way != "words only" && !typed && !errors.Is(err, errFlush) {
				t.Errorf("%s, %s: %q", name, way, text)
			}
		}
		if way == "words only" {
			continue // that is a cancellation, and no warning's business
		}
		for name, program := range map[string]loop.Coro{
			"a Gather's second child": timed(loop.Gather(long, c)),
			"after a Gather's error":  loop.Gather(failing(time.Second), c),
			"left behind":             func(t *loop.Task) error { t.Spawn(c); return t.Await(loop.Sleep(0)) },
			"a deadlock's main":       func(t *loop.Task) error { return cleanUp(t.Await(new(loop.Event).Wait)) },
		} {
			if text, _ := explained(t, program); !strings.Contains(text, "flush failed") && (way != "in place" || name != "after a Gather's error") {
				t.Errorf("%s, %s: %q", name, way, text)
			}
		}
	}
}

func TestATimeoutWithACleanUpErrorIsStillATimeout(t *testing.T) {
	c := func(t *loop.Task) error { return errors.Join(t.Await(loop.Sleep(time.Hour)), errFlush) }
	for _, inner := range []loop.Coro{c, inGroup(c), inGroup(loop.Sleep(0), c)} {
		_, err := explained(t, func(t *loop.Task) error {
			timedOut := t.Await(loop.WaitFor(time.Second, inner))
			return errors.Join(timedOut, t.Await(loop.Sleep(time.Second)))
		})
		if !errors.Is(err, loop.ErrTimeout) || !errors.Is(err, errFlush) || errors.Is(err, loop.ErrCancelled) {
			t.Errorf("got %v", err)
		}
	}
}

func TestWordsAroundACancellationAreNoFailure(t *testing.T) {
	text, _ := explained(t, loop.Group(func(t *loop.Task, g *loop.TaskGroup) error {
		worker := g.Spawn(func(t *loop.Task) error { return fmt.Errorf("worker: %w", t.Await(loop.Sleep(time.Hour))) })
		defer worker.Cancel()
		return t.Await(loop.Sleep(time.Second))
	}))
	if text != "" {
		t.Errorf("got %q", text)
	}
}

func TestAnErrorThatACancellationOvertakesIsReported(t *testing.T) {
	fails := func(*loop.Task) error { return errFlush }
	for name, wait := range map[string]loop.Coro{
		"Gather":   loop.Gather(fails),
		"Join":     func(t *loop.Task) error { return t.Await(loop.Join(t.Spawn(fails))) },
		"Shield":   func(t *loop.Task) error { return t.Await(loop.Shield(t.Spawn(fails))) },
		"Blocking": loop.Blocking(func(context.Context) error { return errFlush }),
	} {
		var waiter *loop.Task
		text, err := explained(t, func(t *loop.Task) error { waiter = t; return t.Await(wait) }, loop.Observe(func(e loop.TraceEvent) {
			if e.Kind == loop.TaskWoken && e.Err == errFlush {
				waiter.Cancel()
			}
		}))
		if err != loop.ErrCancelled || !strings.Contains(text, "flush failed") {
			t.Errorf("%s: %q", name, text)
		}
	}
}

func TestAbandonedWorkReportsAnyErrorButItsContexts(t *testing.T) {
	for _, own := range []error{nil, errFlush} {
		text, _ := explained(t, func(t *loop.Task) error {
			t.Cancel()
			return t.Await(loop.Blocking(func(ctx context.Context) error {
				<-ctx.Done()
				return errors.Join(fmt.Errorf("read: %w", ctx.Err()), own)
			}))
		})
		if strings.Contains(text, "blocking work failed") != (own != nil) {
			t.Errorf("with %v: %q", own, text)
		}
	}
}

func TestAResolvedPromiseKeepsItsValue(t *testing.T) {
	var p loop.Promise
	_, _ = explained(t, func(task *loop.Task) error {
		waiter := task.Spawn(p.Wait)
		_ = task.Await(loop.Sleep(0))
		resolved := make(chan bool)
		go func() { resolved <- p.Resolve(7) }()
		if !<-resolved || !p.Done() {
			t.Error("the promise was not resolved")
		}
		waiter.Cancel()
		if err := task.Await(loop.Join(waiter)); err != loop.ErrCancelled {
			t.Errorf("its waiter ended with %v", err)
		}
		return nil
	})
	if p.Value() != 7 || p.Err() != nil {
		t.Errorf("got %v", &p)
	}
}

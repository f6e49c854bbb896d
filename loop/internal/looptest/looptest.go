// Package looptest holds the invariants and the stand-in host that the tests of
// loop and toy share.
package looptest

import (
	"runtime"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
)

// CheckTrace fails the test unless the ready queue can be rebuilt from the
// events, one thing runs at a time, turns and time never go back, and the facts agree.
func CheckTrace(t testing.TB, events []loop.TraceEvent) {
	t.Helper()
	type slot struct{ task, callback int }
	var (
		ready   []slot
		running slot
		last    loop.TraceEvent
	)
	for i, e := range events {
		if e.Turn < last.Turn || e.Time < last.Time {
			t.Fatalf("event %d goes back in time: %+v after %+v", i, e, last)
		}
		last = e
		switch this := (slot{e.Task, e.Callback}); e.Kind {
		case loop.TaskSpawned, loop.TaskWoken, loop.CallbackQueued:
			ready = append(ready, this)
		case loop.TaskStarted, loop.TaskResumed, loop.CallbackStarted:
			if len(ready) == 0 || ready[0] != this || running != (slot{}) {
				t.Fatalf("event %d, %+v, with the queue at %v and %v running", i, e, ready, running)
			}
			running, ready = this, ready[1:]
		case loop.TaskPaused, loop.TaskFinished, loop.CallbackEnded:
			if running != this {
				t.Fatalf("event %d, %+v, while %v runs", i, e, running)
			}
			running = slot{}
		default:
		}
	}
	if last.Kind != loop.RunEnded {
		t.Fatalf("the trace ends with %+v", last)
	}
	checkFacts(t, events)
}

// NoLeaks fails the test if it ends with more goroutines than there are now.
func NoLeaks(t testing.TB) {
	before := runtime.NumGoroutine()
	t.Cleanup(func() {
		// A goroutine that has said its last word may need a moment to go.
		for deadline := time.Now().Add(5 * time.Second); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				stacks := make([]byte, 1<<16)
				t.Fatalf("%d goroutines, from %d:\n%s", runtime.NumGoroutine(), before, stacks[:runtime.Stack(stacks, true)])
			}
		}
	})
}

package loop_test

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/internal/looptest"
)

func recorded(t *testing.T, main loop.Coro) []loop.TraceEvent {
	tr := new(loop.Trace)
	_, _ = explained(t, main, loop.Record(tr))
	looptest.CheckTrace(t, tr.Events())
	return tr.Events()
}

// facts lists what show says of each event of a kind.
func facts(events []loop.TraceEvent, kind loop.EventKind, show func(loop.TraceEvent) []any) (all []string) {
	for _, e := range events {
		if e.Kind == kind {
			text := fmt.Sprintln(show(e)...)
			all = append(all, text[:len(text)-1])
		}
	}
	return all
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

func causeOf(e loop.TraceEvent) []any { return []any{e.Task, e.Cause.Kind, e.Cause.Task} }

func TestACancelledTaskIsToldWhy(t *testing.T) {
	long := loop.Sleep(time.Hour)
	for _, c := range []struct {
		program loop.Coro
		want    []string // the task, the cause, and the cause's task
	}{
		{loop.WaitFor(time.Second, loop.Gather(long)), []string{"2 waiter 1", "1 timeout 1"}},
		{inGroup(long, long, failing(time.Second)), []string{"2 group 1", "1 group 1"}},
		{loop.Gather(new(loop.Event).Wait), []string{"2 waiter 1", "1 deadlock 0"}},
		{func(t *loop.Task) error { t.Spawn(long); return t.Await(loop.Sleep(0)) }, []string{"2 main ended 1"}},
		{func(t *loop.Task) error { t.Loop().Stop(); return t.Await(long) }, []string{"1 stop 0"}},
		{func(t *loop.Task) error { t.Cancel(); return t.Await(long) }, []string{"1 task 1"}},
		{func(t *loop.Task) error { t.Loop().CallSoon(func() { t.Cancel() }); return t.Await(long) }, []string{"1 callback 0"}},
	} {
		events := slices.DeleteFunc(recorded(t, c.program), func(e loop.TraceEvent) bool { return e.Err != loop.ErrCancelled })
		expect(t, facts(events, loop.TaskResumed, causeOf), c.want...)
	}
}

func TestAWokenTaskIsToldByWhom(t *testing.T) {
	events := recorded(t, func(t *loop.Task) error {
		child := t.Spawn(func(*loop.Task) error { return nil })
		_ = t.Await(loop.Sleep(0))
		_ = t.Await(loop.Wait(loop.FirstDone, child))
		_ = t.Await(loop.Sleep(time.Second))
		_ = t.Await(loop.Blocking(func(context.Context) error { return nil }))
		var p loop.Promise
		t.Loop().CallSoon(func() {
			done := make(chan bool)
			go func() { done <- p.Resolve(nil) }()
			<-done
		})
		return t.Await(p.Wait)
	})
	expect(t, facts(events, loop.TaskWoken, causeOf), "1 task 1", "1 end 2", "1 timer 1", "1 thread 1", "1 outside 0")
}

func TestObjectsTellOfEveryChange(t *testing.T) {
	var lock loop.Lock
	queue := loop.NewQueue[int](2)
	queue.TryPut(1) // before the run
	worker := func(t *loop.Task) error {
		_ = t.Await(lock.Acquire)
		defer lock.Release()
		_, err := loop.Await(t, queue.Get)
		t.Loop().CallLater(time.Second, queue.TaskDone)
		_ = t.Await(loop.Sleep(0))
		return err
	}
	events := recorded(t, loop.Gather(worker, queue.Put(2), queue.Join, worker))
	expect(t, facts(events, trace.ObjectChanged, func(e loop.TraceEvent) []any {
		return []any{e.Object.Kind, e.Object.ID, e.Change, e.Task, e.Object.Level, e.Object.Unfinished}
	}), "lock 1 acquired 2 0 0", "queue 2 got 2 0 1", "queue 2 put 3 1 2", "lock 1 released 2 0 0",
		"lock 1 acquired 5 0 0", "queue 2 got 5 0 2", "lock 1 released 5 0 0", "queue 2 done 0 0 1", "queue 2 done 0 0 0")
	expect(t, facts(events, loop.TaskPaused, func(e loop.TraceEvent) []any { return []any{e.Task, e.Wait.Kind, len(e.Wait.Object.Holders)} }),
		"1 gather 0", "2 turn 0", "4 join 0", "5 lock 1", "5 turn 0")
	expect(t, facts(events, trace.Idle, func(e loop.TraceEvent) []any { return []any{e.Time, e.Timer, e.Due} }), "0s 1 1s")
}

func TestADeadlockBlamesThePresentHolder(t *testing.T) {
	var lock loop.Lock
	one := func(t *loop.Task) error {
		_ = t.Await(lock.Acquire)
		defer lock.Release()
		return t.Await(loop.Sleep(time.Second))
	}
	events := recorded(t, loop.Gather(one, loop.Named("two", lock.Acquire), lock.Acquire))
	expect(t, facts(events, loop.Deadlocked, func(e loop.TraceEvent) []any {
		return []any{e.Blocked[0].Awaited, e.Blocked[1].Task.ID, e.Blocked[1].Wait.Object.Holders}
	}), "[4] 4 [{3 two true}]")

	text, _ := explained(t, lock.Acquire) // on another loop
	mentions(t, text, "a Lock that two of an earlier run never released")
}

func TestFactsPassThroughJSON(t *testing.T) {
	var lock loop.Lock
	for _, e := range recorded(t, loop.Gather(lock.Acquire, loop.WaitFor(time.Second, lock.Acquire), failing(0), lock.Acquire)) {
		e.Err = nil
		var back loop.TraceEvent
		text, err := json.Marshal(e)
		if err == nil {
			err = json.Unmarshal(text, &back)
		}
		if err != nil || !reflect.DeepEqual(back, e) {
			t.Errorf("%s came back as %+v, with %v", text, back, err)
		}
	}
}

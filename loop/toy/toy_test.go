package toy_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/internal/looptest"
	"github.com/loopbook/loopbook/loop/toy"
)

func TestTraceFoldsPollsAndAccountsForEveryExecution(t *testing.T) {
	looptest.NoLeaks(t)
	l := &toy.EventLoop{Trace: &loop.Trace{}}
	for i, ms := range []int{200, 30, 90} {
		l.PushTask(toy.NewTask(fmt.Sprint("t", i), nil, func(self *toy.Task, yield func(*toy.Task) bool) {
			yield(toy.Sleep(self, time.Duration(ms)*time.Millisecond))
			fmt.Fprintln(l.Trace, "end", i)
		}))
	}
	l.RunUntilComplete()

	events := l.Trace.Events()
	looptest.CheckTrace(t, events)
	executions, printers := 0, []int{}
	for _, e := range events {
		switch e.Kind {
		case loop.TaskStarted, loop.TaskResumed:
			executions++
		case loop.Polled:
			executions += e.Count
		case loop.Printed:
			printers = append(printers, e.Task)
		default:
		}
	}
	slices.Sort(printers)
	if executions != l.Executions() || len(events) > 150 || !slices.Equal(printers, []int{1, 2, 3}) {
		t.Errorf("%d events tell of %d of %d executions, and of prints by %v", len(events), executions, l.Executions(), printers)
	}
}

func TestRunForeverTakesPushesUntilStopped(t *testing.T) {
	looptest.NoLeaks(t)
	l, ran := toy.NewEventLoop(), false
	time.AfterFunc(5*time.Millisecond, func() {
		l.PushTask(toy.NewTask("late", nil, func(*toy.Task, func(*toy.Task) bool) { ran = true; go l.Stop() }))
	})
	l.RunForever()
	if !ran {
		t.Error("the pushed task did not run")
	}
}

func TestStopButtonUnwindsTasks(t *testing.T) {
	looptest.NoLeaks(t)
	host := looptest.NewHost(t)
	l, unwound := &toy.EventLoop{Trace: &loop.Trace{}}, false
	l.PushTask(toy.NewTask("sleeper", nil, func(self *toy.Task, yield func(*toy.Task) bool) {
		defer func() { unwound = true }()
		time.AfterFunc(5*time.Millisecond, host.PressStop)
		yield(toy.Sleep(self, time.Hour))
		t.Error("the task went on")
	}))
	if host.Cell(l.RunForever) || !unwound {
		t.Errorf("unwound = %v", unwound)
	}
	events := l.Trace.Events()
	looptest.CheckTrace(t, events)
	if err := events[len(events)-1].Err; !errors.Is(err, loop.ErrInterrupted) {
		t.Errorf("the trace ends with %v", err)
	}
	if !host.Cell(l.RunUntilComplete) {
		t.Error("the loop cannot run again")
	}
}

func TestPanicEndsTheLoop(t *testing.T) {
	looptest.NoLeaks(t)
	l := &toy.EventLoop{Trace: &loop.Trace{}}
	l.PushTask(toy.Sleep(nil, time.Hour), toy.NewTask("bad", nil, func(*toy.Task, func(*toy.Task) bool) { panic("boom") }))
	defer func() {
		if value := recover(); value != "boom" {
			t.Errorf("recovered %v", value)
		}
		looptest.CheckTrace(t, l.Trace.Events())
	}()
	l.RunUntilComplete()
}

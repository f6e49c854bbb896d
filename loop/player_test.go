package loop_test

// This file is also run as a cell, by package celltest.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loopbook/loopbook/loop"
)

var errFailed = errors.New("failed")

type player struct {
	loop  *loop.EventLoop
	lines []string
	tasks map[string]*loop.Task
	lock  loop.Lock
	event loop.Event
	sem   *loop.Semaphore
	queue *loop.Queue[string]

	futures    [2]loop.Future[string]
	timer      *loop.Timer
	local      loop.Local[string]
	condition  *loop.Condition
	notices    int
	barrier    *loop.Barrier
	unfinished int // taken from the queue, with no TaskDone yet
}

func playProgram(main []any, logsEnding bool, opts ...loop.Option) []string {
	p := &player{tasks: map[string]*loop.Task{}, sem: loop.NewSemaphore(2), queue: loop.NewQueue[string](1)}
	p.local.Default, p.condition, p.barrier = "unset", loop.NewCondition(&p.lock), loop.NewBarrier(3)
	err := loop.Run(func(t *loop.Task) error {
		p.loop = t.Loop()
		return t.Await(p.body(main))
	}, append(opts, loop.VirtualClock(), loop.OnWarning(func(string, error) {}))...)
	if err != nil || logsEnding {
		p.log("run:" + outcome(err))
	}
	return p.lines
}

func (p *player) log(text string) {
	p.lines = append(p.lines, fmt.Sprintf("%.0f %s", p.loop.Now().Seconds(), text))
}

func (p *player) body(ops any) loop.Coro {
	return func(t *loop.Task) error {
		for _, op := range ops.([]any) {
			switch err := p.step(t, op.([]any)); err {
			case nil:
			case loop.ErrQueueShutDown:
				p.log("shut down")
			case loop.ErrBrokenBarrier:
				p.log("broken")
			default:
				return err
			}
		}
		return nil
	}
}

func (p *player) bodies(list any) (cs []loop.Coro) {
	for _, ops := range list.([]any) {
		cs = append(cs, p.body(ops))
	}
	return cs
}

func (p *player) named(names any) (tasks []*loop.Task) {
	for _, name := range names.([]any) {
		tasks = append(tasks, p.tasks[name.(string)])
	}
	return tasks
}

func seconds(n any) time.Duration { return time.Duration(n.(float64) * float64(time.Second)) }

func outcome(err error) string {
	var kinds []string
	for kind, target := range map[string]error{"cancelled": loop.ErrCancelled, "failed": errFailed, "timeout": loop.ErrTimeout, "deadlock": loop.ErrDeadlock} {
		if errors.Is(err, target) {
			kinds = append(kinds, kind)
		}
	}
	switch {
	case err == nil:
		return "ok"
	case kinds == nil:
		return err.Error()
	}
	slices.Sort(kinds)
	return strings.Join(kinds, "+")
}

func (p *player) step(t *loop.Task, op []any) error {
	text := func(i int) string { return op[i].(string) }
	switch op[0] {
	case "log":
		p.log(text(1))
	case "sleep":
		return t.Await(loop.Sleep(seconds(op[1])))
	case "call":
		return t.Await(p.body(op[1]))
	case "spawn":
		p.tasks[text(1)] = p.loop.Spawn(p.body(op[2]))
	case "await":
		return t.Await(loop.Join(p.tasks[text(1)]))
	case "gather":
		return t.Await(loop.Gather(p.bodies(op[1])...))
	case "soon":
		p.loop.CallSoon(func() { p.log(text(1)) })
	case "later":
		p.loop.CallLater(seconds(op[1]), func() { p.log(text(2)) })
	case "fail":
		return errFailed
	case "try":
		p.log(text(1) + ":" + outcome(t.Await(p.body(op[2]))))
	case "cancel":
		p.tasks[text(1)].Cancel()
	case "gather_all":
		var errs []error
		return t.Await(loop.GatherAll(&errs, p.bodies(op[1])...))
	case "shield":
		return t.Await(loop.Shield(p.tasks[text(1)]))
	case "wait":
		until := map[string]loop.Until{"all": loop.AllDone, "first": loop.FirstDone, "first_error": loop.FirstError}
		return t.Await(loop.Wait(until[text(1)], p.named(op[2])...))
	case "wait_for":
		return t.Await(loop.WaitFor(seconds(op[1]), p.body(op[2])))
	case "group":
		return t.Await(loop.Group(func(t *loop.Task, g *loop.TaskGroup) error {
			for _, c := range p.bodies(op[1]) {
				g.Spawn(c)
			}
			return t.Await(p.body(op[2]))
		}))
	case "lock":
		if err := t.Await(p.lock.Acquire); err != nil {
			return err
		}
		defer p.lock.Release()
		return t.Await(p.body(op[1]))
	case "semaphore":
		if err := t.Await(p.sem.Acquire); err != nil {
			return err
		}
		defer p.sem.Release()
		return t.Await(p.body(op[1]))
	case "event_set":
		p.event.Set()
	case "event_wait":
		return t.Await(p.event.Wait)
	case "put":
		return t.Await(p.queue.Put(text(1)))
	case "get":
		value, err := loop.Await(t, p.queue.Get)
		if err != nil {
			return err
		}
		p.log("got " + value)
		p.unfinished++
	default:
		return p.extendedStep(t, op)
	}
	return nil
}

// extendedStep runs the operations of extended.py. In a callback, t is nil.
func (p *player) extendedStep(t *loop.Task, op []any) error {
	text := func(i int) string { return op[i].(string) }
	future := func() *loop.Future[string] { return &p.futures[int(op[1].(float64))] }
	switch op[0] {
	case "future_wait":
		value, err := loop.Await(t, future().Result)
		if err != nil {
			return err
		}
		p.log("got " + value)
	case "future_resolve":
		future().Resolve(text(2))
	case "future_fail":
		future().Fail(errFailed)
	case "future_cancel":
		future().Cancel()
	case "on_done":
		p.tasks[text(1)].OnDone(func() { p.log(text(2)) })
	case "as_completed":
		tasks := p.named(op[1])
		for task, err := range loop.AsCompleted(t, tasks...) {
			if task == nil {
				return err
			}
			p.log(fmt.Sprint("arrived ", op[1].([]any)[slices.Index(tasks, task)]))
			if err := t.Await(p.body(op[2])); err != nil {
				return err
			}
		}
	case "collect":
		var all []loop.Async[string]
		for i, c := range p.bodies(op[1]) {
			all = append(all, func(t *loop.Task) (string, error) { return strconv.Itoa(i), t.Await(c) })
		}
		values, err := loop.Await(t, loop.Collect(all...))
		if err != nil {
			return err
		}
		p.log("collected " + strings.Join(values, ""))
	case "callback":
		p.loop.CallSoon(func() { _ = p.body(op[1])(nil) })
	case "timer":
		p.timer = p.loop.CallLater(seconds(op[1]), func() { _ = p.body(op[2])(nil) })
	case "timer_cancel":
		if p.timer != nil {
			p.timer.Cancel()
		}
	case "local_set":
		p.local.Set(t, text(1))
	case "local_get":
		p.log("local " + p.local.Get(t))
	case "try_put":
		p.log(fmt.Sprint("room ", p.queue.TryPut(text(1))))
	case "try_get":
		if value, ok := p.queue.TryGet(); ok {
			p.log("got " + value)
			p.unfinished++
		}
	case "task_done":
		if p.unfinished > 0 {
			p.unfinished--
			p.queue.TaskDone()
		}
	case "queue_join":
		return t.Await(p.queue.Join)
	case "event_clear":
		p.event.Clear()
	case "finally":
		err := t.Await(p.body(op[1]))
		return cmp.Or(t.Await(p.body(op[2])), err)
	case "cancel_self":
		t.Cancel()
	case "uncancel":
		p.log(fmt.Sprint("cancelling ", t.Uncancel()))
	case "state":
		task := p.tasks[text(1)]
		p.log(fmt.Sprintf("%s %t %t %d", text(1), task.Done(), task.Cancelled(), task.Cancelling()))
	case "group_spawn":
		return t.Await(loop.Group(func(t *loop.Task, g *loop.TaskGroup) error {
			for _, pair := range op[1].([]any) {
				childAndBetween := p.bodies(pair)
				g.Spawn(childAndBetween[0])
				if err := t.Await(childAndBetween[1]); err != nil {
					return err
				}
			}
			return nil
		}))
	case "shutdown":
		p.queue.Shutdown(op[1].(bool))
	case "value_for":
		value, err := loop.Await(t, loop.WaitForValue(seconds(op[1]), func(t *loop.Task) (string, error) {
			return "value", t.Await(p.body(op[2]))
		}))
		if err != nil {
			return err
		}
		p.log("got " + value)
	case "condition_wait", "condition_until", "notify", "notify_all":
		return p.conditionStep(t, op)
	case "barrier":
		index, err := loop.Await(t, p.barrier.Arrive)
		if err != nil {
			return err
		}
		p.log(fmt.Sprint("passed ", index))
	case "barrier_state":
		p.log(fmt.Sprint("barrier ", p.barrier.Waiting(), p.barrier.Broken()))
	case "barrier_reset":
		p.barrier.Reset()
	case "barrier_abort":
		p.barrier.Abort()
	default:
		return fmt.Errorf("unknown operation %v", op)
	}
	return nil
}

func (p *player) conditionStep(t *loop.Task, op []any) error {
	before := p.notices
	if err := t.Await(p.condition.Acquire); err != nil {
		return err
	}
	defer p.condition.Release()
	switch op[0] {
	case "condition_wait":
		if err := t.Await(p.condition.Wait); err != nil {
			return err
		}
		return t.Await(p.body(op[1]))
	case "condition_until":
		return t.Await(p.condition.WaitFor(func() bool { return p.notices >= before+int(op[1].(float64)) }))
	case "notify":
		p.notices++
		p.condition.Notify(int(op[1].(float64)))
		return t.Await(p.body(op[2]))
	}
	p.notices++
	p.condition.NotifyAll()
	return nil
}

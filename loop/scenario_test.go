package loop_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
)

var scenarioFile = flag.String("scenarios", "", "a file written by oracle.py, to run in place of the committed ones")

type scenario struct {
	ID      string
	Program []any
	Trace   []string
}

func readScenarios(t *testing.T) (all []scenario) {
	paths := []string{"../testdata/asyncio-order/scenarios.jsonl"}
	if *scenarioFile != "" {
		paths = []string{*scenarioFile}
	}
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		for lines := json.NewDecoder(bufio.NewReader(file)); lines.More(); {
			var s scenario
			if err := lines.Decode(&s); err != nil {
				t.Fatal(err)
			}
			all = append(all, s)
		}
	}
	return all
}

func TestSameOrderAsAsyncio(t *testing.T) {
	all := readScenarios(t)
	for _, s := range all {
		if got := play(s.Program); !slices.Equal(got, s.Trace) {
			t.Errorf("%s:\n got %q\nwant %q", s.ID, got, s.Trace)
		}
	}
	t.Logf("%d scenarios", len(all))
}

var errFailed = errors.New("failed")

type player struct {
	loop  *loop.EventLoop
	lines []string
	tasks map[string]*loop.Task
	lock  loop.Lock
	event loop.Event
	sem   *loop.Semaphore
	queue *loop.Queue[string]
}

func play(program []any, opts ...loop.Option) []string {
	p := &player{tasks: map[string]*loop.Task{}, sem: loop.NewSemaphore(2), queue: loop.NewQueue[string](1)}
	err := loop.Run(func(t *loop.Task) error {
		p.loop = t.Loop()
		_ = p.step(t, []any{"try", "main", program})
		return t.Await(loop.Sleep(1000 * time.Second))
	}, append(opts, loop.VirtualClock(), loop.OnWarning(func(string, error) {}))...)
	if err != nil {
		p.log(err.Error())
	}
	return p.lines
}

func (p *player) log(text string) {
	p.lines = append(p.lines, fmt.Sprintf("%.0f %s", p.loop.Now().Seconds(), text))
}

func (p *player) body(ops any) loop.Coro {
	return func(t *loop.Task) error {
		for _, op := range ops.([]any) {
			if err := p.step(t, op.([]any)); err != nil {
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

func seconds(n any) time.Duration { return time.Duration(n.(float64)) * time.Second }

func outcome(err error) string {
	var kinds []string
	for kind, target := range map[string]error{"cancelled": loop.ErrCancelled, "failed": errFailed, "timeout": loop.ErrTimeout} {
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
		p.tasks[text(1)] = t.Spawn(p.body(op[2]))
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
	default:
		return fmt.Errorf("unknown operation %v", op)
	}
	return nil
}

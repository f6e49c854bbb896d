// Package storytest records the runs on which the pictures are tested.
package storytest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/toy"
)

// Markup is a text that would do harm if a picture took it for anything but text.
const Markup = "</text></script><b id='x'>\"&amp;$x$\x1b[2J\x00\u202e\xff"

type traceKey struct{}

// Record runs main on the virtual clock. However busy the machine is, no turn
// counts as blocking.
func Record(main loop.Coro, opts ...loop.Option) *loop.Trace {
	trace := new(loop.Trace)
	run(trace, main, append(opts, loop.VirtualClock(), loop.Observe(func(e loop.TraceEvent) {
		e.Held = 0
		trace.Add(e)
	})))
	return trace
}

// RecordReal runs main on the real clock.
func RecordReal(main loop.Coro) *loop.Trace {
	trace := new(loop.Trace)
	run(trace, main, []loop.Option{loop.Record(trace)})
	return trace
}

// run leaves main's error to the trace.
func run(trace *loop.Trace, main loop.Coro, opts []loop.Option) {
	_ = loop.Run(main, append(opts, loop.WithValue(traceKey{}, trace), loop.OnWarning(func(string, error) {}))...)
}

// Printer returns a function that prints a line, as a notebook would hear it.
func Printer(t *loop.Task) func(string) {
	trace := t.Value(traceKey{}).(*loop.Trace)
	return func(line string) { _, _ = fmt.Fprintln(trace, line) }
}

// Print prints a line.
func Print(text string) loop.Coro {
	return func(t *loop.Task) error { Printer(t)(text); return nil }
}

// Task names a coroutine that awaits steps in turn, until one fails.
func Task(name string, steps ...loop.Coro) loop.Coro {
	return loop.Named(name, func(t *loop.Task) error {
		for _, step := range steps {
			if err := t.Await(step); err != nil {
				return err
			}
		}
		return nil
	})
}

// Player prints before and after a sleep.
func Player(name string, d time.Duration) loop.Coro {
	return Task(name, Print("Start "+name), loop.Sleep(d), Print("End "+name))
}

// PingPong is the program of the first article.
func PingPong() loop.Coro {
	return loop.Gather(Player("ping", 3*time.Second), Player("pong", 2*time.Second))
}

// BackPressure has a quick baker wait for a slow eater, with room for two loaves between them.
func BackPressure() loop.Coro {
	const loaves = 4
	shelf := loop.NewQueue[int](2)
	eat := func(t *loop.Task) error { _, err := shelf.Get(t); return err }
	return loop.Gather(
		Task("baker", slices.Repeat([]loop.Coro{shelf.Put(1)}, loaves)...),
		Task("eater", slices.Repeat([]loop.Coro{loop.Sleep(time.Second), eat}, loaves)...),
	)
}

// Crowd gathers n tasks, each made from its number.
func Crowd(n int, task func(i int) loop.Coro) loop.Coro {
	all := make([]loop.Coro, n)
	for i := range all {
		all[i] = task(i)
	}
	return loop.Gather(all...)
}

// Fail returns an error.
func Fail(text string) loop.Coro { return func(*loop.Task) error { return errors.New(text) } }

// Toy records ping and pong on the toy loop. Ping sleeps for three units, and pong for two.
func Toy(unit time.Duration) *loop.Trace {
	l := toy.NewEventLoop()
	l.Trace = new(loop.Trace)
	for i, name := range []string{"ping", "pong"} {
		l.PushTask(toy.NewTask(name, nil, func(self *toy.Task, yield func(*toy.Task) bool) {
			fmt.Fprintln(l.Trace, "Start", name)
			yield(toy.Sleep(self, time.Duration(3-i)*unit))
			fmt.Fprintln(l.Trace, "End", name)
		}))
	}
	l.RunUntilComplete()
	return l.Trace
}

// Random records a RandomProgram.
func Random(seed uint64) *loop.Trace { return Record(RandomProgram(seed)) }

// RandomProgram mixes everything that a picture can show.
func RandomProgram(seed uint64) loop.Coro {
	random := rand.New(rand.NewPCG(seed, 6))
	var lock loop.Lock
	var event loop.Event
	word := func() string {
		words := []string{"a", "fetch", "tải xuống", "下载文件", Markup, "", "a line that goes on for much longer than any label has room for"}
		return words[random.IntN(len(words))]
	}
	length := func() time.Duration { return time.Duration(random.IntN(4)) * time.Second }
	var task func(depth int) loop.Coro
	step := func(depth int) loop.Coro {
		do := func(f func(t *loop.Task)) loop.Coro { return func(t *loop.Task) error { f(t); return nil } }
		switch choice := random.IntN(10 + 8*min(depth, 1)); choice {
		case 0, 1, 2:
			return Print(word())
		case 3, 4, 5:
			return loop.Sleep(length())
		case 6:
			return Task("", lock.Acquire, loop.Sleep(length()), do(func(*loop.Task) { lock.Release() }))
		case 7:
			return []loop.Coro{event.Wait, do(func(*loop.Task) { event.Set() }), Fail(word())}[random.IntN(3)]
		case 8:
			return do(func(t *loop.Task) { t.Annotate([]string{"replayed", "re-run", "note"}[random.IntN(3)], word()) })
		case 9:
			return do(func(t *loop.Task) { t.Loop().CallLater(length(), func() { _ = Print(word())(t) }) })
		case 10, 11:
			return loop.WaitFor(length(), task(depth-1))
		case 12, 13:
			return do(func(t *loop.Task) {
				if child := t.Spawn(task(depth - 1)); choice == 13 {
					t.Loop().CallLater(length(), func() { child.Cancel() })
				}
			})
		}
		return Crowd(1+random.IntN(4), func(int) loop.Coro { return task(depth - 1) })
	}
	task = func(depth int) loop.Coro {
		steps := make([]loop.Coro, 1+random.IntN(5))
		for i := range steps {
			steps[i] = step(depth)
		}
		return Task(word(), steps...)
	}
	return task(1 + random.IntN(3))
}

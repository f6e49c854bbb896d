package durable

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/loopbook/loopbook/loop"
)

// A node is part of a random workflow.
type node struct {
	id       int
	op       string
	children []*node
}

var (
	leafOps   = []string{"step", "step", "step", "step", "fail", "flaky", "cleanup", "stubborn", "nap", "sleep", "yield"}
	branchOps = []string{"seq", "seq", "seq", "gather", "gather", "all", "group", "race", "abandon", "timeout", "choose", "lock"}
)

func randomProgram(seed uint64) *node {
	random, last := rand.New(rand.NewPCG(seed, 0)), 0
	var grow func(depth int) *node
	grow = func(depth int) *node {
		last++
		n := &node{id: last, op: leafOps[random.IntN(len(leafOps))]}
		if depth == 0 || depth < 3 && random.IntN(3) == 0 {
			return n
		}
		n.op = branchOps[random.IntN(len(branchOps))]
		for range 2 + random.IntN(5)/4 {
			n.children = append(n.children, grow(depth-1))
		}
		return n
	}
	return grow(3)
}

func (n *node) String() string {
	if n.children == nil {
		return fmt.Sprintf("%s%d", n.op, n.id)
	}
	return fmt.Sprintf("%s%d%v", n.op, n.id, n.children)
}

// A life is one run of a program, with latencies of its own.
type life struct {
	number  int
	seed    uint64
	grain   time.Duration // a coarse one makes ties
	plain   bool          // no workflow, and steps are bare coroutines
	lock    loop.Lock
	seen    []string    // by the workflow's code, in order
	ran     map[int]int // step ID → node
	swapped int         // results that came to the wrong node
}

func (l *life) latency(n *node, phase uint64) time.Duration {
	random := rand.New(rand.NewPCG(l.seed, uint64(n.id)<<8|phase))
	return l.grain * time.Duration(random.Int64N(int64(4*time.Second/l.grain)))
}

func (l *life) see(t *loop.Task, format string, args ...any) {
	if r, ok := t.Value(placeKey{}).(*run); !ok || r.cause == nil { // a dead process sees nothing
		l.seen = append(l.seen, fmt.Sprintf(format, args...))
	}
}

func (l *life) coro(n *node) loop.Coro {
	return func(t *loop.Task) error {
		err := l.play(t, n)
		l.see(t, "%d: %v", n.id, err)
		return err
	}
}

func (l *life) play(t *loop.Task, n *node) error {
	var parts []loop.Coro
	for _, child := range n.children {
		parts = append(parts, l.coro(child))
	}
	switch n.op {
	case "seq":
		return t.Await(sequence(parts...))
	case "gather":
		return t.Await(loop.Gather(parts...))
	case "all":
		return t.Await(loop.GatherAll(new([]error), parts...))
	case "group":
		return t.Await(loop.Group(func(_ *loop.Task, g *loop.TaskGroup) error {
			for _, part := range parts {
				g.Spawn(part)
			}
			return nil
		}))
	case "race", "abandon":
		return l.race(t, n, parts)
	case "timeout":
		if err := t.Await(loop.WaitFor(1+l.latency(n, 0), parts[0])); !errors.Is(err, loop.ErrTimeout) {
			return err
		}
		return t.Await(sequence(parts[1:]...))
	case "choose": // depends on all that has happened so far
		return t.Await(parts[len(strings.Join(l.seen, ""))%len(parts)])
	case "lock":
		if err := t.Await(loop.WaitFor(3*time.Second+l.latency(n, 0), l.lock.Acquire)); err != nil {
			return err
		}
		defer l.lock.Release()
		return t.Await(parts[0])
	case "sleep":
		return t.Await(loop.Sleep(1 + l.latency(n, 0)))
	case "yield":
		return t.Await(loop.Sleep(0))
	case "nap":
		if l.plain {
			return t.Await(loop.Sleep(l.latency(n, 0)))
		}
		return t.Await(Sleep(l.latency(n, 0)))
	}
	return l.step(t, n)
}

func (l *life) race(t *loop.Task, n *node, parts []loop.Coro) error {
	var tasks []*loop.Task
	for _, part := range parts {
		tasks = append(tasks, t.Spawn(func(t *loop.Task) error {
			_ = t.Await(part)
			return nil
		}))
	}
	err := t.Await(loop.Wait(loop.FirstDone, tasks...))
	for i, task := range tasks {
		l.see(t, "%d: runner %d done: %v", n.id, i, task.Done())
		if n.op == "race" {
			task.Cancel()
		}
	}
	return err
}

// Every step has the same name, so that names cannot hide a swap.
func (l *life) step(t *loop.Task, n *node) error {
	attempts := 0
	code := func(t *loop.Task) ([2]int, error) {
		if !l.plain {
			l.ran[StepID(t)] = n.id
		}
		attempts++
		err := t.Await(loop.Sleep(l.latency(n, 0)))
		switch {
		case err != nil && n.op == "cleanup":
			_ = t.Await(loop.Sleep(l.latency(n, 1)))
		case n.op == "stubborn":
			err = nil
		case err == nil && (n.op == "fail" || n.op == "flaky" && attempts == 1 && !l.plain && l.grain > 1):
			err = fmt.Errorf("node %d failed in life %d", n.id, l.number)
		}
		return [2]int{n.id, l.number}, err
	}
	if n.op == "flaky" && !l.plain {
		code = Step("step", code, Retry(2, time.Second))
	} else if !l.plain {
		code = Step("step", code)
	}
	result, err := loop.Await(t, code)
	if err == nil {
		l.see(t, "%d: got %v", n.id, result)
		if result[0] != n.id {
			l.swapped++
		}
	}
	return err
}

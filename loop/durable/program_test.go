package durable

import (
	"errors"
	"fmt"
	"io"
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
	leafOps   = []string{"step", "step", "step", "step", "fail", "flaky", "cleanup", "stubborn", "durable sleep", "sleep", "yield"}
	branchOps = []string{"seq", "seq", "seq", "gather", "gather", "all", "group", "race", "abandon", "timeout", "choose", "lock", "deadline", "recover"}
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

// examine asks all that can be asked of an error.
func (l *life) examine(t *loop.Task, err error) string {
	if r, ok := t.Value(placeKey{}).(*run); ok && r.cause != nil {
		return "" // nor does it ask
	}
	declined, _ := errors.AsType[*declinedError](err)
	status, _ := errors.AsType[statusError](err)
	return fmt.Sprint(err == io.EOF, errors.Is(err, io.EOF), errors.Is(err, errNoUser), errors.Is(err, errNoFile), errors.Is(err, errBusy),
		declined, status.code, errors.Unwrap(err))
}

// failure chooses among errors that only their identity or type tells apart.
func (l *life) failure(n *node) error {
	kinds := []error{io.EOF, errors.New("EOF"), errNoUser, errNoFile, &declinedError{l.number}, statusError{503}, statusError{l.number}}
	random := rand.New(rand.NewPCG(l.seed, uint64(n.id)))
	pick := func() error { return kinds[random.IntN(len(kinds))] }
	return []error{pick(), fmt.Errorf("node %d in life %d: %w", n.id, l.number, pick()), errors.Join(pick(), pick())}[random.IntN(3)]
}

func (l *life) coro(n *node) loop.Coro {
	return func(t *loop.Task) error {
		err := l.play(t, n)
		l.see(t, "%d: %v, which %s", n.id, err, l.examine(t, err))
		l.see(t, "at %v, %v of %v, cancelled %d times", t.Loop().Now(), t, t.Loop().Tasks(), t.Cancelling())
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
	case "deadline":
		began := t.Loop().Now()
		if err := t.Await(parts[0]); err != nil || t.Loop().Now()-began > 2*time.Second {
			return err
		}
		return t.Await(parts[1])
	case "recover":
		err := t.Await(parts[0])
		if errors.Is(err, errNoUser) || errors.Is(err, errBusy) || errors.As(err, new(*declinedError)) {
			return t.Await(parts[1])
		}
		return err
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
	case "durable sleep":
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
		l.see(t, "%d: runner %d is %v: %v %v", n.id, i, task.ID(), task.Done(), task.Cancelled())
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
			err = l.failure(n)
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

package durable

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
)

var recoveries = flag.Int("recoveries", defaultRecoveries, "how many recoveries the property test makes")

// An ordeal crashes random workflows, and counts what goes wrong.
type ordeal struct {
	store      *Store
	opts       []WorkflowOption
	lives      int
	recoveries int
	swapped    int // recoveries in which a step got another's result
	faults     []error
}

func (o *ordeal) live(program *node, crash ...WorkflowOption) (*life, error) {
	o.lives++
	l := &life{number: o.lives, seed: uint64(o.lives), grain: time.Second, ran: map[int]int{}}
	warn := loop.OnWarning(func(message string, err error) {
		if err == nil || stopsRun(err) { // a program may well abandon a task that fails
			o.faults = append(o.faults, fmt.Errorf("life %d, %v: %s", o.lives, program, message))
		}
	})
	return l, loop.Run(o.store.Workflow("w", l.coro(program), append(crash, o.opts...)...), loop.VirtualClock(), loop.SlowAfter(0), warn)
}

// recoverFrom takes a new workflow through the crashes and on to its end. It
// reports false if the workflow was over before the first.
func (o *ordeal) recoverFrom(seed uint64, crashes ...WorkflowOption) bool {
	program := randomProgram(seed)
	fault := func(format string, args ...any) {
		o.faults = append(o.faults, fmt.Errorf("seed %d, life %d, %v: %s", seed, o.lives, program, fmt.Sprintf(format, args...)))
	}
	if err := o.store.Delete("w"); err != nil {
		fault("%v", err)
	}
	before, outcome := o.live(program, crashes[0])
	if !errors.Is(outcome, ErrCrashed) {
		return false
	}
	owners := before.ran
	// The last life replays a finished workflow.
	for finished := false; !finished; {
		finished = !errors.Is(outcome, ErrCrashed)
		committed, err := o.store.Steps("w")
		if err != nil {
			fault("%v", err)
		}
		crashes = crashes[min(1, len(crashes)):]
		after, err := o.live(program, crashes[:min(1, len(crashes)):min(1, len(crashes))]...)
		if !finished {
			o.recoveries++
		}

		if after.swapped > 0 {
			o.swapped++
			fault("%d results went to the wrong step", after.swapped)
			break
		}
		if stopsRun(err) && !errors.Is(err, ErrCrashed) || errors.Is(err, loop.ErrDeadlock) {
			fault("%v", err)
			break
		}
		if len(after.seen) < len(before.seen) || !slices.Equal(after.seen[:len(before.seen)], before.seen) {
			fault("the code saw\n%q\nand then\n%q", before.seen, after.seen)
		}
		if finished && (len(after.ran) > 0 || len(after.seen) != len(before.seen) || fmt.Sprint(err) != fmt.Sprint(outcome)) {
			fault("finished with %v, and then ran %v and gave %v", outcome, after.ran, err)
		}
		for _, step := range committed {
			if _, again := after.ran[step.ID]; again && step.Checkpoint > 0 {
				fault("committed step %d ran again", step.ID)
			}
		}
		for id, owner := range after.ran {
			if earlier, found := owners[id]; found && earlier != owner {
				fault("the key of step %d went from node %d to node %d", id, earlier, owner)
			}
			owners[id] = owner
		}
		before, outcome = after, err
	}
	return true
}

func (o *ordeal) run(recoveries int) {
	for seed := uint64(1); o.recoveries < recoveries; seed++ {
		for n := 1; o.recoverFrom(seed, CrashAfter(n)); n++ {
			o.recoverFrom(seed, CrashBefore(n))
			o.recoverFrom(seed, CrashBefore(n), CrashBefore(n), CrashAfter(n+1))
			o.recoverFrom(seed, CrashAfter(n), CrashBefore(n+1+n%3))
		}
	}
}

func TestRandomWorkflowsRecoverFromEveryCrash(t *testing.T) {
	t.Parallel()
	o := ordeal{store: openStore(t, inMemory)}
	o.run(*recoveries)
	t.Logf("%d recoveries, %d faults", o.recoveries, len(o.faults))
	for _, fault := range o.faults[:min(3, len(o.faults))] {
		t.Error(fault)
	}
}

func TestCounterOnlyFailsTheSameOrdeal(t *testing.T) {
	t.Parallel()
	o := ordeal{store: openStore(t, inMemory), opts: []WorkflowOption{CounterOnly()}}
	o.run(max(300, *recoveries/10))
	t.Logf("%d recoveries, %d with swapped results, %d faults", o.recoveries, o.swapped, len(o.faults))
	if o.swapped == 0 {
		t.Error("no result was swapped, so the ordeal is too gentle to prove anything")
	}
}

// With no ties between latencies, being a workflow changes neither outcome nor duration.
func TestRandomWorkflowsBehaveAsPlainCoroutines(t *testing.T) {
	t.Parallel()
	store := openStore(t, inMemory)
	for seed := range uint64(*recoveries / 20) {
		program := randomProgram(seed)
		if program.uses("choose", "yield") { // these tell the order of turns within one instant
			continue
		}
		play := func(plain bool) (ending string) {
			l := &life{seed: seed, grain: 1, plain: plain, ran: map[int]int{}}
			main := func(t *loop.Task) error {
				err := t.Await(l.coro(program))
				ending = fmt.Sprint(err != nil, t.Loop().Now())
				return nil
			}
			if !plain {
				main = store.Workflow(fmt.Sprint(seed), main)
			}
			must(t, virtually(main))
			return ending
		}
		if plain, durable := play(true), play(false); plain != durable {
			t.Errorf("seed %d, %v: %s when plain, %s as a workflow", seed, program, plain, durable)
		}
	}
}

func (n *node) uses(ops ...string) bool {
	return slices.Contains(ops, n.op) || slices.ContainsFunc(n.children, func(c *node) bool { return c.uses(ops...) })
}

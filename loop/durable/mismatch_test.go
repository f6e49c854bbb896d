package durable

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"sync/atomic"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
)

func historyOf(t *testing.T, store *Store) (h history) {
	t.Helper()
	must(t, store.db.do(func() error { return store.db.load("w", &h) }))
	return h
}

func TestChangedCodeIsRefused(t *testing.T) {
	var ran journal
	a, b, c, slow := ran.step("a", 0), ran.step("b", 0), ran.step("c", 0), ran.step("slow", time.Hour)
	type v1 struct{ Name string }
	type v2 struct{ Name, City string }
	var never loop.Event
	cancelSoon := func(cancel bool) loop.Coro {
		return func(t *loop.Task) error {
			task := t.Spawn(slow)
			if _ = t.Await(a); cancel {
				task.Cancel()
			}
			return t.Await(sequence(loop.Wait(loop.AllDone, task), b))
		}
	}
	for name, c := range map[string]struct {
		then     loop.Coro
		crash    int // 0 lets it finish
		now      loop.Coro
		mentions string
	}{
		"renamed":            {sequence(a, b), 2, sequence(a, c), `step 2 was "b", and is now "c"`},
		"inserted":           {sequence(a, b), 1, sequence(c, a, b), `step 1 was "a", and is now "c"`},
		"reordered":          {loop.Gather(a, b), 1, loop.Gather(b, a), `step 1 was "a", and is now "b"`},
		"unfinished renamed": {loop.Gather(slow, b), 1, loop.Gather(c, b), `step 1 was "slow", and is now "c"`},
		"unfinished removed": {loop.Gather(a, slow), 1, a, `step 2 was "slow", and now the code returns`},
		"removed":            {sequence(a, b, c), 2, a, `step 2 was "b", and now the code returns`},
		"made concurrent":    {sequence(a, b), 2, loop.Gather(a, b), `step 2 was "b", begun after checkpoint 1, and is now "b", begun after the start`},
		"made sequential":    {loop.Gather(slow, b), 1, sequence(slow, b), `step 2 was "b", and now the code waits for step 1 "slow"`},
		"now blocked":        {sequence(a, b), 2, sequence(a, loop.Gather(never.Wait, never.Wait), b), `step 2 was "b"`},
		"sleep added":        {sequence(a, b), 2, sequence(a, loop.Sleep(1), b), `step 2 was "b", and now the code waits for a sleep`},
		"timeout removed":    {loop.WaitFor(time.Second, slow), 1, slow, "checkpoint 1 was a sleep or timeout of 1s"},
		"no more cancelled":  {cancelSoon(true), 2, cancelSoon(false), `step 2 "slow" was cancelled, and now is not`},
		"other type":         {discard("n", 1), 1, discard("n", "one"), `step 1 "n" stored 1, and now returns string`},
		"field added":        {discard("n", v1{"Ann"}), 1, discard("n", v2{}), "City"},
		"field removed":      {discard("n", v2{"Ann", "Hue"}), 1, discard("n", v1{}), "Hue"},
		"result added":       {a, 1, discard("a", 1), "had no result"},
		"extended":           {a, 0, sequence(a, b), `it finished after checkpoint 1, and now goes on to step 2 "b"`},
		"now fails":          {a, 0, sequence(a, failWith(errors.New("no"))), `it succeeded, and now returns "no"`},
		"now succeeds":       {sequence(a, failWith(errors.New("no"))), 0, a, `it failed with "no", and now succeeds`},
	} {
		t.Run(name, func(t *testing.T) {
			store := openStore(t, inMemory)
			var crash []WorkflowOption
			if c.crash > 0 {
				crash = append(crash, CrashAfter(c.crash))
			}
			_ = virtually(store.Workflow("w", c.then, crash...))
			before := historyOf(t, store)
			ran = nil
			wantError(t, virtually(store.Workflow("w", c.now)), ErrMismatch, c.mentions, `Delete("w")`)
			ran.want(t, "")
			if !reflect.DeepEqual(before, historyOf(t, store)) {
				t.Error("the history has changed")
			}
			if err := virtually(store.Workflow("w", c.then)); stopsRun(err) {
				t.Errorf("with the old code: %v", err)
			}
		})
	}
}

func TestAMismatchCannotBeSwallowed(t *testing.T) {
	store := openStore(t, inMemory)
	wantError(t, virtually(store.Workflow("w", Do("a", nothing), CrashAfter(1))), ErrCrashed)
	wantError(t, virtually(store.Workflow("w", loop.GatherAll(new([]error), Do("b", nothing)))), ErrMismatch)
	wantError(t, virtually(store.Workflow("w", Do("a", nothing), CounterOnly())), ErrMismatch, "CounterOnly")
	wantStatus(t, store, "unfinished")
}

type forgetful struct{ kept, lost int }

func (f forgetful) MarshalJSON() ([]byte, error)     { return json.Marshal(f.kept) }
func (f *forgetful) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, &f.kept) }

// An offByOne is never written the same way twice.
type offByOne int

var writes atomic.Int64

func (offByOne) MarshalJSON() ([]byte, error)  { return json.Marshal(writes.Add(1)) }
func (o *offByOne) UnmarshalJSON([]byte) error { *o = 1; return nil }

func TestUnstorableResultsAreRefused(t *testing.T) {
	type secret struct{ Name, pin string }
	type skipped struct {
		Note string `json:"-"`
	}
	type ring struct{ Next *ring }
	type paid struct {
		time.Time
		note string
	}
	cycle := &ring{}
	cycle.Next = cycle
	for mentions, step := range map[string]loop.Coro{
		"result.pin is unexported":           discard("r", secret{pin: "1"}),
		"result[i][key].pin is unexported":   discard("r", []map[string]*secret(nil)),
		`result.note is "x"`:                 discard("r", paid{time.Unix(5, 0), "x"}),
		"result.lost is 2":                   discard("r", forgetful{1, 2}),
		"another key":                        discard("r", map[time.Time]int{time.Unix(5, 0).In(time.FixedZone("ICT", 7*3600)): 1}),
		"cannot be read back: ":              discard("r", offByOne(1)),
		"is a channel":                       discard("r", make(chan int)),
		"is a function":                      discard("r", struct{ F func() }{}),
		"holds a int in an interface":        discard[any]("r", 1),
		"result.Note is \"x\"":               discard("r", skipped{"x"}),
		"NaN":                                discard("r", math.NaN()),
		"would come back as":                 discard("r", "\xff"),
		"cycle":                              discard("r", cycle),
		"use strings or integers":            discard("r", map[float64]int{}),
		"cannot be read back":                discard("r", struct{ Err error }{errors.New("no")}),
		"complex128, which JSON cannot hold": discard("r", 1i),
	} {
		store := openStore(t, inMemory)
		wantError(t, virtually(store.Workflow("w", step)), ErrUnstorable, mentions, `step 1 "r"`)
		must(t, virtually(store.Workflow("w", discard("r", 1))))
	}
}

func TestMisplacedCallsAreRefused(t *testing.T) {
	store := openStore(t, inMemory)
	var ran journal
	inner := ran.step("inner", 0)
	wantError(t, virtually(inner), ErrMisplaced, `"inner" is outside any workflow`)
	wantError(t, virtually(Sleep(1)), ErrMisplaced, "outside any workflow")
	for _, nested := range []loop.Coro{inner, loop.Gather(inner), loop.GatherAll(new([]error), inner)} {
		wantError(t, virtually(store.Workflow("w", Do("outer", nested))), ErrMisplaced, `"inner" is inside step 1 "outer"`)
	}
	wantError(t, virtually(store.Workflow("w", store.Workflow("x", inner))), ErrMisplaced, "put it in a step")
	if err := virtually(store.Workflow("w", func(t *loop.Task) error { return errors.New(IdempotencyKey(t)) })); !stopsRun(err) {
		t.Errorf("IdempotencyKey outside a step: %v", err)
	}
	ran.want(t, "")
	wantStatus(t, store, "unfinished")
}

// Whichever of the waits would end first, the workflow is refused.
func TestBranchesMayNotWaitForTheOutside(t *testing.T) {
	quick := loop.Blocking(func(context.Context) error { return nil })
	slow := loop.Blocking(func(ctx context.Context) error { <-ctx.Done(); return nil })
	var shared loop.Event
	set := Do("set", func(*loop.Task) error { shared.Set(); return nil })
	for name, body := range map[string]loop.Coro{
		"quick beside a step":  loop.Gather(quick, Do("a", loop.Sleep(time.Hour))),
		"slow beside a step":   loop.Gather(Do("a", nothing), slow),
		"two of them":          loop.Gather(quick, quick),
		"under a timeout":      loop.WaitFor(1, slow),
		"left behind":          func(t *loop.Task) error { t.Spawn(slow); return t.Await(Do("a", nothing)) },
		"an event from a step": loop.Gather(shared.Wait, set),
	} {
		t.Run(name, func(t *testing.T) {
			store := openStore(t, inMemory)
			for range 2 {
				shared.Clear()
				wantError(t, loop.Run(store.Workflow("w", body), loop.SlowAfter(0)), ErrMisplaced, "wait for that inside a step")
			}
			wantStatus(t, store, "unfinished")
		})
	}
}

func TestASecondRunnerIsRefused(t *testing.T) {
	path := tempFile(t)
	store, again := openStore(t, path), openStore(t, path)
	var ran journal
	body := ran.step("a", time.Minute)
	must(t, virtually(loop.Gather(store.Workflow("w", body), sequence(loop.Sleep(time.Second), func(task *loop.Task) error {
		wantError(t, task.Await(again.Workflow("w", body)), ErrRunning, `"w"`)
		wantError(t, again.Delete("w"), ErrRunning)
		wantStatus(t, again, "running")
		return nil
	}))))
	ran.want(t, "a")
}

package durable

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"net/netip"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/loopbook/loopbook/internal/markup"
	"github.com/loopbook/loopbook/loop"
)

func TestIDsFollowGatherAndCheckpointsFollowCompletion(t *testing.T) {
	store := openStore(t, inMemory)
	var ran journal
	body := loop.Gather(ran.step("a", 3*time.Second), ran.step("b", time.Second), ran.step("c", 2*time.Second))
	wantError(t, virtually(store.Workflow("w", body, CrashAfter(2))), ErrCrashed)
	ran.want(t, "a b c")
	steps, err := store.Steps("w")
	must(t, err)
	const want = `step ID  name  checkpoint  status      result
1        a                 unfinished
2        b     1           done
3        c     2           done`
	if steps.String() != want {
		t.Errorf("got\n%v", steps)
	}
	must(t, virtually(store.Workflow("w", body)))
	ran.want(t, "a")
	wantStatus(t, store, "done")
}

func TestAResultIsCommittedBeforeItIsSeen(t *testing.T) {
	store := openStore(t, tempFile(t))
	must(t, loop.Run(store.Workflow("w", func(task *loop.Task) error {
		for i := range 5 {
			_ = task.Await(Do("step", failWith(errors.New("no"))))
			if steps, err := store.Steps("w"); err != nil || len(steps) != i+1 || steps[i].Error != "no" {
				t.Errorf("after step %d the store has %v, %v", i+1, steps, err)
			}
		}
		return nil
	}), loop.SlowAfter(0)))
}

func TestAFinishedWorkflowGivesItsOutcomeAgain(t *testing.T) {
	store := openStore(t, inMemory)
	declined := errors.New("declined")
	var ran journal
	for _, wantRan := range []string{"a", ""} {
		var n int
		err := virtually(store.Workflow("w", sequence(ran.step("a", 0), loop.Into(&n, Step("n", constant(7))), failWith(declined))))
		wantError(t, err, declined)
		if ran.want(t, wantRan); n != 7 {
			t.Errorf("n = %d", n)
		}
	}
	wantStatus(t, store, "failed")
	must(t, store.Delete("w"))
	must(t, virtually(store.Workflow("w", ran.step("b", 0))))
	ran.want(t, "b")
}

type declinedError struct{ Code int }

func (e *declinedError) Error() string { return fmt.Sprint("declined with code ", e.Code) }

func TestResultsComeBackWhole(t *testing.T) {
	type item struct {
		Name  string `json:"name"`
		Big   uint64
		When  time.Time
		Parts map[int][]*float64
		Raw   []byte
		Empty []string
		Next  *item
	}
	third := 1.0 / 3
	want := item{"<é\x00\"'>", 1<<64 - 1, time.Unix(1e9, 5).UTC(), map[int][]*float64{-1: {nil, &third}}, []byte{0, 255}, []string{}, &item{}}
	store := openStore(t, inMemory)
	const awkward = "'; DROP TABLE workflows; --\x00\xff"
	for range 2 {
		var got item
		must(t, virtually(store.Workflow(awkward, loop.Into(&got, Step(awkward, constant(want))))))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestWhatJSONLeavesOutComesBackToo(t *testing.T) {
	type day struct{ time.Time }
	type result struct {
		Times  map[string][]day
		Floats []*big.Float
		Ratio  *big.Rat
		Whole  *big.Int
		Host   netip.Addr
	}
	paris, err := time.LoadLocation("Europe/Paris")
	must(t, err)
	winter, third := time.Unix(1.7e9, 0), new(big.Float).SetPrec(200).SetMode(big.ToZero)
	want := result{
		map[string][]day{"a": {{winter.In(paris)}, {winter.In(time.FixedZone("CET", 3600))}}, "b": {{time.Now()}, {}}},
		[]*big.Float{third.Quo(big.NewFloat(1), big.NewFloat(3)), big.NewFloat(0.1), new(big.Float), nil},
		new(big.Rat), new(big.Int).Lsh(big.NewInt(1), 200), netip.MustParseAddr("fe80::1%eth0"),
	}
	show := func(r result) (text string) {
		for _, d := range append(r.Times["a"], r.Times["b"]...) {
			text += fmt.Sprintln(d.Round(0), d.Location(), d.AddDate(0, 6, 0))
		}
		for _, f := range r.Floats[:3] {
			text += fmt.Sprintln(f.Text('p', 0), f.Prec(), f.Mode())
		}
		return text + fmt.Sprint(r.Ratio, r.Whole, r.Host)
	}
	store := openStore(t, inMemory)
	for range 2 {
		var got result
		must(t, virtually(store.Workflow("w", loop.Into(&got, Step("r", constant(want))))))
		if show(got) != show(want) {
			t.Errorf("got\n%s\nwant\n%s", show(got), show(want))
		}
	}
}

func TestTheClockMovesFromCheckpointToCheckpoint(t *testing.T) {
	store := openStore(t, inMemory)
	var readings []time.Duration
	read := func(t *loop.Task) error { readings = append(readings, t.Loop().Now()); return nil }
	body := sequence(read, Do("a", loop.Sleep(time.Minute)), read, loop.Sleep(time.Second), read, Sleep(time.Hour), read)
	must(t, virtually(sequence(loop.Sleep(5*time.Second), store.Workflow("w", body))))
	must(t, loop.Run(store.Workflow("w", body)))
	if got := fmt.Sprint(readings); got != "[5s 1m5s 1m6s 1h1m6s 5s 1m5s 1m6s 1h1m6s]" {
		t.Error(got)
	}
}

// Both timers have checkpoints, but the first leads to the cancellation of the second.
func TestACancelledTimerDoesNotRaceWithTheOutside(t *testing.T) {
	store := openStore(t, inMemory)
	body := func(t *loop.Task) error {
		var rung loop.Event
		t.Loop().CallLater(time.Second, rung.Set)
		second := t.Loop().CallLater(time.Second, func() {})
		if err := t.Await(rung.Wait); err != nil {
			return err
		}
		second.Cancel()
		return t.Await(sequence(loop.Blocking(func(context.Context) error { return nil }), Do("after", nothing)))
	}
	for range 20 {
		must(t, virtually(store.Workflow("w", body)))
	}
}

func TestRetry(t *testing.T) {
	busy, fatal := errors.New("busy"), errors.New("fatal")
	for _, c := range []struct {
		errs  []error
		took  time.Duration
		final error
	}{
		{[]error{nil}, 0, nil},
		{[]error{busy, busy, nil}, 3 * time.Second, nil},
		{[]error{busy, busy, busy, busy}, 7 * time.Second, busy},
		{[]error{busy, fatal}, time.Second, fatal},
		{[]error{loop.ErrCancelled}, 0, loop.ErrCancelled},
	} {
		store := openStore(t, inMemory)
		var keys []string
		took, err := elapsed(store.Workflow("w", Do("call", func(t *loop.Task) error {
			keys = append(keys, IdempotencyKey(t))
			return c.errs[len(keys)-1]
		}, Retry(4, time.Second), RetryIf(func(err error) bool { return err != fatal }))))
		steps, _ := store.Steps("w")
		if took != c.took || !errors.Is(err, c.final) || steps[0].Attempts != len(c.errs) || strings.Join(keys, "") != strings.Repeat("w/1", len(c.errs)) {
			t.Errorf("%v: %v after %v, with keys %v", c.errs, err, took, keys)
		}
	}
}

func TestSleepKeepsItsDeadline(t *testing.T) {
	for name, c := range map[string]struct {
		sleep loop.Coro
		left  time.Duration
	}{"durable": {Sleep(time.Hour), 20 * time.Minute}, "plain": {loop.Sleep(time.Hour), time.Hour}} {
		store := openStore(t, inMemory)
		body := loop.Gather(c.sleep, Do("work", loop.Sleep(40*time.Minute)))
		wantError(t, virtually(store.Workflow("w", body, CrashAfter(1))), ErrCrashed)
		if left, err := elapsed(store.Workflow("w", body)); left != c.left || err != nil {
			t.Errorf("%s: %v after %v", name, err, left)
		}
		if left, err := elapsed(store.Workflow("w", body)); left != 0 || err != nil {
			t.Errorf("%s, once finished: %v after %v", name, err, left)
		}
	}
}

func TestSleepCountsTheTimeBetweenRuns(t *testing.T) {
	workflow := openStore(t, inMemory).Workflow("w", Sleep(time.Hour))
	took, err := elapsed(sequence(loop.GatherAll(new([]error), loop.WaitFor(time.Minute, workflow)), loop.Sleep(30*time.Minute), workflow))
	if took != time.Hour || err != nil {
		t.Errorf("%v after %v", err, took)
	}
}

func TestCancellingAWorkflowSuspendsIt(t *testing.T) {
	var ran journal
	cleanedUp := false
	body := func(t *loop.Task) error {
		err := t.Await(sequence(ran.step("a", time.Second), Do("b", func(t *loop.Task) error {
			err := t.Await(loop.Sleep(time.Minute))
			cleanedUp = t.Await(loop.Sleep(time.Second)) == nil
			return err
		})))
		if err != nil {
			return t.Await(ran.step("undo", 0))
		}
		return nil
	}
	for name, interrupt := range map[string]func(loop.Coro) loop.Coro{
		"timeout": func(w loop.Coro) loop.Coro { return loop.GatherAll(new([]error), loop.WaitFor(2*time.Second, w)) },
		"left behind": func(w loop.Coro) loop.Coro {
			return func(t *loop.Task) error {
				t.Spawn(w)
				return t.Await(loop.Sleep(2 * time.Second))
			}
		},
	} {
		store := openStore(t, inMemory)
		cleanedUp = false
		must(t, virtually(interrupt(store.Workflow("w", body))))
		if name == "timeout" && !cleanedUp {
			t.Error("the step could not clean up")
		}
		ran.want(t, "a")
		wantStatus(t, store, "unfinished")
		must(t, virtually(store.Workflow("w", body)))
		ran.want(t, "")
		wantStatus(t, store, "done")
	}
}

// A notebook's Stop button ends the goroutine that runs the loop.
func TestAnInterruptedLoopLetsGoOfItsWorkflow(t *testing.T) {
	store := openStore(t, tempFile(t))
	var ran journal
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = loop.Run(store.Workflow("w", sequence(ran.step("a", 0), Do("b", func(*loop.Task) error {
			runtime.Goexit()
			return nil
		}))))
	}()
	<-ended
	must(t, virtually(store.Workflow("w", sequence(ran.step("a", 0), ran.step("b", 0)))))
	ran.want(t, "a b")
}

func TestAPanicIsNoOutcome(t *testing.T) {
	bug := func(*loop.Task) error { panic("bug") }
	for _, broken := range []loop.Coro{bug, Do("b", bug, Retry(3, 0)), Do("b", loop.Gather(bug)), loop.Gather(bug)} {
		store := openStore(t, inMemory)
		var ran journal
		err := virtually(store.Workflow("w", sequence(ran.step("a", 0), broken)))
		if panicked, ok := errors.AsType[*loop.PanicError](err); !ok || panicked.Value != "bug" {
			t.Errorf("got %v", err)
		}
		must(t, virtually(store.Workflow("w", sequence(ran.step("a", 0), ran.step("b", 0)))))
		ran.want(t, "a b")
	}
}

func TestCodeThatIgnoresErrorsCannotOutrunACrash(t *testing.T) {
	var ran journal
	err := loop.Run(openStore(t, inMemory).Workflow("w", func(t *loop.Task) error {
		for range 50 {
			_ = t.Await(ran.step("a", 0))
			_ = t.Await(loop.Sleep(0))
		}
		return nil
	}, CrashAfter(2)))
	wantError(t, err, ErrCrashed)
	ran.want(t, "a a")
}

func TestPollingAndCallbacksReplay(t *testing.T) {
	store := openStore(t, inMemory)
	var polls [2]int
	for i := range polls {
		must(t, loop.Run(store.Workflow("w", func(t *loop.Task) error {
			var called loop.Event
			t.Loop().CallLater(0, called.Set)
			if err := t.Await(called.Wait); err != nil {
				return err
			}
			for work := t.Spawn(Do("work", loop.Sleep(5*time.Millisecond))); !work.Done(); polls[i]++ {
				if err := t.Await(loop.Sleep(0)); err != nil {
					return err
				}
			}
			return nil
		})))
	}
	if polls[0] != polls[1] {
		t.Errorf("polled %v times", polls)
	}
}

func TestALoneTaskMayWaitForTheOutside(t *testing.T) {
	store := openStore(t, inMemory)
	var ran journal
	wait := loop.Blocking(func(context.Context) error { return nil })
	body := sequence(wait, ran.step("a", 0), wait, loop.Gather(ran.step("b", 0), ran.step("c", time.Millisecond)), wait)
	wantError(t, loop.Run(store.Workflow("w", body, CrashAfter(1))), ErrCrashed)
	must(t, loop.Run(store.Workflow("w", body)))
	must(t, loop.Run(store.Workflow("w", body)))
	ran.want(t, "a b c")
}

func TestAWorkflowInAStepResumesWithIt(t *testing.T) {
	store := openStore(t, inMemory)
	var ran journal
	parent := func(opts ...WorkflowOption) loop.Coro {
		return store.Workflow("parent", Do("child", func(t *loop.Task) error {
			return t.Await(store.Workflow(IdempotencyKey(t), sequence(ran.step("a", 0), ran.step("b", 0)), opts...))
		}))
	}
	wantError(t, virtually(parent(CrashAfter(1))), ErrCrashed)
	must(t, virtually(parent()))
	ran.want(t, "a b")
}

func TestStepsInheritTaskLocalValues(t *testing.T) {
	var user loop.Local[string]
	var got string
	must(t, virtually(openStore(t, inMemory).Workflow("w", func(t *loop.Task) error {
		user.Set(t, "ann")
		return t.Await(loop.Into(&got, Step("who", func(t *loop.Task) (string, error) { return user.Get(t), nil })))
	})))
	if got != "ann" {
		t.Errorf("got %q", got)
	}
}

func TestOtherTasksRunWhileACheckpointIsWritten(t *testing.T) {
	store := openStore(t, inMemory)
	disk := make(chan struct{})
	stall := func(*loop.Task) error {
		store.db.submit(job{run: func() error { <-disk; return nil }, done: func(error) {}})
		return nil
	}
	var stalled loop.Event
	must(t, loop.Run(loop.Gather(
		store.Workflow("w", Do("a", sequence(stall, func(*loop.Task) error { stalled.Set(); return nil }))),
		sequence(stalled.Wait, loop.Sleep(10*time.Millisecond), func(*loop.Task) error { close(disk); return nil }),
	)))
}

func TestManyWorkflowsShareAStore(t *testing.T) {
	path := tempFile(t)
	done := make(chan error)
	const loops, each = 3, 10
	for g := range loops {
		store := openStore(t, path)
		go func() {
			var workflows []loop.Coro
			for i := range each {
				workflows = append(workflows, store.Workflow(fmt.Sprint(g, "-", i), loop.Gather(discard("a", i), sequence(discard("b", g), Sleep(1)))))
			}
			done <- loop.Run(loop.Gather(workflows...))
		}()
	}
	for range loops {
		must(t, <-done)
	}
	list, err := openStore(t, path).Workflows()
	must(t, err)
	if len(list) != loops*each || list[loops*each-1].Steps != 3 {
		t.Errorf("got\n%v", list)
	}
}

func TestTheTimelineTellsReplayedFromRerun(t *testing.T) {
	store := openStore(t, inMemory)
	var notes []string
	observe := loop.Observe(func(e loop.TraceEvent) {
		if e.Kind == loop.Annotated {
			notes = append(notes, e.Label+" "+e.Text)
		}
	})
	body := sequence(Do("a", nothing), Do("b", nothing), Do("c", nothing))
	wantError(t, virtually(store.Workflow("w", body, CrashBefore(2)), observe), ErrCrashed)
	must(t, virtually(store.Workflow("w", body), observe))
	if got := strings.Join(notes, ", "); got != "ran #1 a, ran #2 b, crash before checkpoint 2, replayed #1 a, re-run #2 b, ran #3 c" {
		t.Error(got)
	}
}

func TestCrashEverywhere(t *testing.T) {
	list, err := CrashEverywhere(func(t *loop.Task) (string, error) {
		note := "skipped"
		err := t.Await(sequence(Do("a", func(*loop.Task) error { note = "set"; return nil }), Do("b", nothing)))
		return note, err
	})
	must(t, err)
	const want = `crash                replayed  ran again  result
none                                      set
before checkpoint 1            a          set
after checkpoint 1   a                    skipped  ← differs
before checkpoint 2  a         b          skipped  ← differs
after checkpoint 2   a, b                 skipped  ← differs`
	if list.String() != want {
		t.Errorf("got\n%v", list)
	}
}

func TestTablesKeepTextAsText(t *testing.T) {
	list := make(StepList, 1000)
	list[0].Name = "<script>\n"
	page := list.MIMEBundle()["text/html"].(string)
	must(t, markup.Check(page))
	if strings.Contains(page, "<script") || !strings.Contains(page, `&lt;script&gt;\n`) || !strings.Contains(page, "940 more rows") {
		t.Error(page)
	}
}

package explore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/loopbook/loopbook/internal/markup"
	"github.com/loopbook/loopbook/internal/stdout"
	"github.com/loopbook/loopbook/loop"
)

// fetchers gathers tasks that each make some calls in a row.
func fetchers(tasks, calls int) loop.Coro {
	var all []loop.Coro
	for i := range tasks {
		name := string(rune('a' + i))
		all = append(all, loop.Named(name, func(t *loop.Task) error {
			fmt.Println("start", name)
			for range calls {
				if err := t.Await(IO("fetch")); err != nil {
					return err
				}
			}
			fmt.Println("end", name)
			return nil
		}))
	}
	return loop.Gather(all...)
}

// bank loses an update only if the second deposit reads before the first has written.
func bank(locked bool) loop.Coro {
	return func(t *loop.Task) error {
		balance := 0
		var lock loop.Lock
		deposit := func(delay time.Duration) loop.Coro {
			return func(t *loop.Task) error {
				_ = t.Await(loop.Sleep(delay))
				if locked {
					_ = t.Await(lock.Acquire)
					defer lock.Release()
				}
				seen := balance
				_ = t.Await(IO("write"))
				balance = seen + 10
				return nil
			}
		}
		_ = t.Await(loop.Gather(loop.Named("ann", deposit(0)), loop.Named("bob", deposit(time.Second))))
		if balance != 20 {
			return fmt.Errorf("the balance is %d", balance)
		}
		return nil
	}
}

func replayed(t *testing.T, program loop.Coro, s Schedule) ([]string, error) {
	t.Helper()
	var output transcript
	tap, err := stdout.Open(&output, true)
	if err != nil {
		t.Fatal(err)
	}
	err = loop.Run(program, Replay(s), loop.SlowAfter(0), loop.OnWarning(func(string, error) {}))
	tap.Close()
	return splitLines(output.take()), err
}

func mustSay(t *testing.T, r *Report, words string) {
	t.Helper()
	if !strings.Contains(r.String(), words) {
		t.Errorf("the report lacks %q:\n%v", words, r)
	}
}

// The counts are those of the weak orders of the calls: the ordered Bell
// numbers for single calls, and the Delannoy numbers for two chains.
func TestEveryScheduleIsTriedOnce(t *testing.T) {
	for _, c := range []struct{ tasks, calls, schedules, orders int }{
		{1, 3, 1, 1}, {2, 1, 3, 2}, {3, 1, 13, 6}, {4, 1, 75, 24}, {5, 1, 541, 120}, {2, 2, 13, 2}, {2, 3, 63, 2}, {3, 2, 409, 6},
	} {
		r := Run(fetchers(c.tasks, c.calls))
		if !r.Complete || r.Schedules != c.schedules || len(r.Orders) != c.orders || r.Failure != nil {
			t.Errorf("%+v: got\n%v", c, r)
		}
	}
}

func TestLostUpdate(t *testing.T) {
	r := Run(bank(false))
	if r.Failure == nil || !r.Complete {
		t.Fatalf("no failure was found:\n%v", r)
	}
	// A tie is enough: ann yields first, so the timer that bob sets is the older.
	if want := (Schedule{time.Second, usual}); !slices.Equal(r.Failure.Schedule, want) {
		t.Errorf("the smallest schedule is %v, want %v", r.Failure.Schedule, want)
	}
	mustSay(t, r, "call 1 (write in ann) takes 1s and the rest take 10ms")
	if _, err := replayed(t, bank(false), r.Failure.Schedule); err == nil || err.Error() != r.Failure.Err.Error() {
		t.Errorf("the replay ends in %v, and the report has %v", err, r.Failure.Err)
	}
	if err := loop.Run(bank(false), loop.VirtualClock()); err != nil {
		t.Errorf("an ordinary run should hide the bug, and got %v", err)
	}
	if r := Run(bank(true)); r.Failure != nil || !r.Complete {
		t.Errorf("with a lock:\n%v", r)
	}
}

func TestBugThatNeedsATie(t *testing.T) {
	r := Run(func(t *loop.Task) error {
		count := 0
		add := func(t *loop.Task) error {
			_ = t.Await(IO("connect"))
			seen := count
			_ = t.Await(loop.Sleep(0))
			count = seen + 1
			return nil
		}
		_ = t.Await(loop.Gather(add, add))
		if count != 2 {
			return errors.New("lost")
		}
		return nil
	})
	if r.Schedules != 3 || r.Failed != 1 {
		t.Errorf("got\n%v", r)
	}
}

func TestSampleFindsAndShrinks(t *testing.T) {
	program := loop.Gather(fetchers(6, 3), bank(false))
	r := Run(program, Schedules(300))
	if r.Complete || r.Schedules != 300 || r.Failure == nil {
		t.Fatalf("got\n%v", r)
	}
	mustSay(t, r, "a sample (seed 1)")
	unusual := slices.DeleteFunc(slices.Clone(r.Failure.Schedule), func(d time.Duration) bool { return d == usual })
	if !slices.Equal(unusual, Schedule{time.Second}) {
		t.Errorf("the schedule was not shrunk: %v", r.Failure.Schedule)
	}
	if again := Run(program, Schedules(300)); !reflect.DeepEqual(again.MIMEBundle(), r.MIMEBundle()) {
		t.Error("the same seed gave another report")
	}
	if other := Run(program, Schedules(300), Seed(2)); reflect.DeepEqual(other.Orders, r.Orders) {
		t.Error("another seed gave the same orders")
	}
}

// randomProgram mixes I/O with timers, timeouts, yields and a lock.
func randomProgram(random *rand.Rand) loop.Coro {
	scripts := make([][]int, 2+random.IntN(2))
	for i := range scripts {
		for range 1 + random.IntN(3) {
			scripts[i] = append(scripts[i], random.IntN(6))
		}
	}
	return func(t *loop.Task) error {
		var lock loop.Lock
		steps := []loop.Coro{
			IO("call"), loop.Sleep(0), loop.Sleep(2 * usual), loop.Sleep(3 * usual), loop.WaitFor(3*usual, IO("call")),
			func(t *loop.Task) error {
				_ = t.Await(lock.Acquire)
				defer lock.Release()
				return t.Await(IO("call"))
			},
		}
		var tasks []loop.Coro
		for i, script := range scripts {
			tasks = append(tasks, func(t *loop.Task) error {
				for _, step := range script {
					fmt.Println(i, t.Await(steps[step]))
				}
				return nil
			})
		}
		return t.Await(loop.Gather(tasks...))
	}
}

func TestCompleteReportMissesNoOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	complete := 0
	for n := range 60 {
		program := randomProgram(random)
		r := Run(program, Schedules(200))
		if r.strayed || r.unsteady {
			t.Fatalf("program %d:\n%v", n, r)
		}
		if !r.Complete {
			continue
		}
		complete++
		last := r.Orders[len(r.Orders)-1]
		if lines, _ := replayed(t, program, last.Schedule); !slices.Equal(lines, last.Lines) {
			t.Fatalf("program %d: the replay of %v prints %q, not %q", n, last.Schedule, lines, last.Lines)
		}
		for range 40 {
			s := make(Schedule, 9)
			for i := range s {
				s[i] = time.Duration(1+random.IntN(12)) * usual / 2
			}
			lines, _ := replayed(t, program, s)
			if !slices.ContainsFunc(r.Orders, func(o Order) bool { return slices.Equal(o.Lines, lines) }) {
				t.Fatalf("program %d prints %q under %v, which is not in\n%v", n, lines, s, r)
			}
		}
	}
	if complete < 30 {
		t.Errorf("only %d programs were covered completely", complete)
	}
}

func TestAlways(t *testing.T) {
	r := Run(fetchers(3, 1))
	for lines, want := range map[string]bool{
		"start a,start b,start c": true, "start c,end a": true, "end b": true,
		"end a,end b": false, "start b,start a": false, "start a,start a": false, "strat a": false,
	} {
		if got := r.Always(strings.Split(lines, ",")...); got != want {
			t.Errorf("Always(%s) = %v", lines, got)
		}
	}
}

func TestFailuresOfEveryKind(t *testing.T) {
	slow := func(then loop.Coro) loop.Coro {
		return func(t *loop.Task) error {
			if t.Await(loop.WaitFor(time.Hour, IO("call"))) != nil {
				return t.Await(then)
			}
			return nil
		}
	}
	for words, then := range map[string]loop.Coro{
		"panic: boom":    func(*loop.Task) error { panic("boom") },
		"loop: deadlock": func(t *loop.Task) error { return t.Await(new(loop.Event).Wait) },
		"nobody retrieved its error: lost": func(t *loop.Task) error {
			t.Spawn(func(*loop.Task) error { return errors.New("lost") })
			return t.Await(loop.Sleep(time.Second))
		},
	} {
		r := Run(slow(then))
		mustSay(t, r, words)
		if r.Failure == nil || r.Failure.Schedule[0] != time.Hour {
			t.Errorf("%s: the failure is %+v", words, r.Failure)
		}
	}
}

func TestEndlessRunIsCutShort(t *testing.T) {
	defer func(d time.Duration) { runBudget.Wait = d }(runBudget.Wait)
	runBudget.Wait = 50 * time.Millisecond
	r := Run(func(t *loop.Task) error {
		for {
			if err := t.Await(IO("poll")); err != nil {
				return err
			}
		}
	})
	if r.Complete || r.Schedules != 1 {
		t.Errorf("got\n%v", r)
	}
	mustSay(t, r, "did not end")
}

func TestHeartbeatHasEndlessSchedules(t *testing.T) {
	r := Run(func(t *loop.Task) error {
		for call := t.Spawn(IO("download")); !call.Done(); {
			_ = t.Await(loop.Sleep(time.Second))
			fmt.Println("tick")
		}
		return nil
	}, Schedules(200))
	if r.Complete || r.Failure != nil || len(r.Orders) < 3 {
		t.Errorf("got\n%v", r)
	}
}

func TestStateKeptBetweenRunsIsNoticed(t *testing.T) {
	balance := 0
	r := Run(func(t *loop.Task) error {
		_ = t.Await(fetchers(2, 1))
		if balance += 10; balance != 10 {
			return errors.New("too much")
		}
		return nil
	})
	mustSay(t, r, "Do not trust this report")
	if r.Complete {
		t.Error("it claims to be complete")
	}
}

func TestWhatWasNotControlledIsNamed(t *testing.T) {
	spawn := func(*loop.Task) error {
		var wg sync.WaitGroup
		wg.Go(func() {})
		wg.Wait()
		return nil
	}
	for name, c := range map[string]struct {
		part  loop.Coro
		words string
	}{
		"goroutine": {spawn, "did not control a goroutine"},
		"blocking":  {loop.Blocking(func(context.Context) error { return nil }), "did not control the work of loop.Blocking"},
		"in one schedule": {func(t *loop.Task) error {
			if t.Await(loop.WaitFor(time.Second, IO("call"))) != nil {
				return t.Await(spawn)
			}
			return nil
		}, "did not control a goroutine"},
		"random": {func(*loop.Task) error { fmt.Println(rand.Int()); return nil }, "two different results"},
	} {
		r := Run(loop.Gather(fetchers(1, 1), c.part), Schedules(20))
		mustSay(t, r, c.words)
		if text := strings.ToLower(r.String() + r.html()); r.Complete || r.Always("start a", "end a") ||
			strings.Contains(text, "always") || strings.Contains(text, "everything") || strings.Contains(text, "no schedule fails") {
			t.Errorf("%s: it claims too much:\n%v", name, r)
		}
	}
}

func TestTheHintRepeatsTheFailure(t *testing.T) {
	r := Run(bank(false))
	id := strings.Split(r.hint(), `"`)[1]
	if err := loop.Run(Rerun(id)); fmt.Sprint(err) != r.Failure.Err.Error() || !strings.Contains(r.html(), r.hint()) {
		t.Errorf("got %v from\n%s", err, r.html())
	}
	if err := loop.Run(Rerun("unknown")); err == nil {
		t.Error("an unknown ID is no error")
	}
	if loop.Run(bank(false), r.Replay()) == nil || loop.Run(bank(true), Run(bank(true)).Replay()) != nil {
		t.Error("Replay does not follow its report")
	}
	if err := markup.Check(r.html() + Run(fetchers(4, 1)).html()); err != nil {
		t.Error(err)
	}
}

func TestProgramWithoutIOIsTold(t *testing.T) {
	mustSay(t, Run(loop.Gather(loop.Sleep(time.Second), loop.Sleep(time.Minute))), "awaits no explore.IO")
}

func TestLongOutputsThatDifferLate(t *testing.T) {
	r := Run(func(t *loop.Task) error {
		fmt.Print(strings.Repeat("padding\n", maxOutput/4))
		return t.Await(fetchers(2, 1))
	})
	if len(r.Orders) != 2 || len(r.String()) > 3000 {
		t.Errorf("%d orders, in a report of %d bytes", len(r.Orders), len(r.String()))
	}
}

func TestOutputStaysText(t *testing.T) {
	const markup = "<img src=x>&\x1b[2J"
	r := Run(loop.Gather(IO(markup), loop.Named(markup, func(t *loop.Task) error {
		fmt.Println(markup)
		if t.Await(loop.WaitFor(time.Second, IO(markup))) != nil {
			return errors.New(markup)
		}
		return nil
	})))
	if html := r.html(); strings.Contains(html, "<img") || !strings.Contains(html, "&lt;img src=x&gt;&amp;") {
		t.Errorf("in HTML: %s", html)
	}
	if strings.Contains(r.String(), "\x1b") {
		t.Errorf("in text: %q", r)
	}
}

func BenchmarkThreeTasks(b *testing.B) {
	for _, c := range []struct {
		name  string
		calls int
	}{{"complete", 2}, {"sampled", 4}} {
		b.Run(c.name, func(b *testing.B) {
			schedules := 0
			for b.Loop() {
				schedules += Run(fetchers(3, c.calls)).Schedules
			}
			b.ReportMetric(float64(schedules)/b.Elapsed().Seconds(), "schedules/s")
		})
	}
	// The same program with nothing explored, as the floor.
	b.Run("bare", func(b *testing.B) {
		tap, err := stdout.Open(io.Discard, true)
		if err != nil {
			b.Fatal(err)
		}
		program := fetchers(3, 2)
		for b.Loop() {
			_ = loop.Run(program, loop.VirtualClock())
		}
		tap.Close()
		b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "schedules/s")
	})
}

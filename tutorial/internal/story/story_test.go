package story_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/internal/story"
	. "github.com/loopbook/loopbook/tutorial/internal/storytest"
)

func told(s *story.Story) string {
	var b strings.Builder
	for i, step := range s.Steps {
		fmt.Fprintf(&b, "%2d %v %s %s\n", i, step.Start, step.Why, strings.Join(step.Did, " "))
	}
	return b.String() + strings.Join(append([]string{s.Ending, s.Verdict}, s.LeftOut...), "\n")
}

func tell(main loop.Coro) *story.Story { return story.Tell(Record(main))[0] }

func wantInOrder(t *testing.T, s *story.Story, sentences ...string) {
	t.Helper()
	rest := told(s)
	for _, sentence := range sentences {
		var found bool
		if _, rest, found = strings.Cut(rest, sentence); !found {
			t.Fatalf("no %q in its place in:\n%s", sentence, told(s))
		}
	}
}

func do(f func()) loop.Coro { return func(*loop.Task) error { f(); return nil } }

func TestSentences(t *testing.T) {
	second := loop.Sleep(time.Second)
	var lock, forgotten loop.Lock
	var event loop.Event
	jobs := loop.NewQueue[int](0)
	jobs.TryPut(1)
	for name, test := range map[string]struct {
		main loop.Coro
		want []string
	}{
		"a lock changes hands": {
			loop.Gather(Task("one", lock.Acquire, second, do(lock.Release)), Task("two", lock.Acquire, second, do(lock.Release)), Task("three", lock.Acquire)),
			[]string{"It waits for the Lock held by one.", "two resumes: it waited for the Lock, and one released it.", "three resumes: it waited for the Lock, and two released it."},
		},
		"a lock is forgotten": {
			loop.Gather(Task("one", forgotten.Acquire, second, do(forgotten.Release)), Task("two", forgotten.Acquire), Task("three", forgotten.Acquire)),
			[]string{"three waits for the Lock that two never released."},
		},
		"a timeout is passed on": {
			Task("main", loop.WaitFor(2*time.Second, loop.Gather(Task("slow", loop.Sleep(time.Hour)), Task("quick", second)))),
			[]string{"slow resumes with ErrCancelled: main, which waited for it, was cancelled and passed that on.", "main resumes with ErrCancelled: its WaitFor(2s) has run out."},
		},
		"a deadlock": {
			Task("main", event.Wait),
			[]string{"Deadlock", "main resumes with ErrCancelled: the loop ends the deadlock by cancelling every task.", "main waits for the Event."},
		},
		"a queue is joined": {
			loop.Gather(Task("boss", jobs.Join), Task("worker", second, do(jobs.TaskDone))),
			[]string{"boss resumes: it waited for TaskDone on every value of the Queue, and worker made the last call."},
		},
		"a wait for what has ended": {
			loop.Named("main", func(t *loop.Task) error {
				early := t.Spawn(Task("early"))
				return t.Await(Task("", second, loop.Wait(loop.FirstDone, early)))
			}),
			[]string{"main resumes: it waited for Wait(FirstDone), and early had ended already."},
		},
		"simulated I/O, with its time rounded": {
			loop.Named("main", func(t *loop.Task) error {
				t.Annotate("I/O", "read")
				return t.Await(loop.Sleep(39_903_427))
			}),
			[]string{"It waits for read (39.9ms).", "waits 39.9ms for the next timer", "its wait for read (39.9ms) is over", "The run ends at 39.9ms."},
		},
		"polling": {
			Task("spinner", slices.Repeat([]loop.Coro{loop.Sleep(0)}, 100)...),
			[]string{"it gives 97 turns to spinner", "Folded: 97 turns"},
		},
		"a crowd": {
			Crowd(1000, func(i int) loop.Coro { return Player("worker", time.Duration(i%7)*time.Second) }),
			[]string{"It spawns worker #1, worker #2, worker #3, worker #4 and 996 more.", "The last lane stands for 993 tasks.", "Left out: "},
		},
		"a panic": {func(*loop.Task) error { panic("burnt") }, []string{"It fails with “", "burnt", "The run fails at 0s"}},
	} {
		t.Run(name, func(t *testing.T) { wantInOrder(t, tell(test.main), test.want...) })
	}
}

func TestAnIdleStepShowsTheStateDuringTheWait(t *testing.T) {
	steps := tell(PingPong()).Steps
	idle := steps[slices.IndexFunc(steps, func(s story.Step) bool { return s.Kind == story.Idle })].Panels
	if want := []string{"at 2s: pong's Sleep(2s)", "at 3s: ping's Sleep(3s)"}; idle.Ready != nil || !slices.Equal(idle.Timers, want) {
		t.Errorf("got %+v", idle)
	}
}

func TestOutputSoFarHasNoUnmarkedGap(t *testing.T) {
	for lines, first := range map[int]string{8: "1 a", 9: "… 2 earlier lines"} {
		output := tell(Task("main", slices.Repeat([]loop.Coro{Print("a")}, lines)...)).Steps[0].Panels.Output
		if len(output) != 8 || output[0] != first || output[4] != fmt.Sprint(lines-3, " a") {
			t.Errorf("%d lines: %q", lines, output)
		}
	}
}

func TestAQueueIsSeenToFillAndDrain(t *testing.T) {
	var levels []story.Level
	for _, step := range tell(BackPressure()).Steps {
		levels = append(levels, step.Levels[0])
	}
	levels = slices.Compact(levels)
	want := []story.Level{{}, {Known: true, Count: 2, Exhausted: true}, {Known: true, Count: 1}}
	if !slices.Equal(levels[:3], want) || levels[len(levels)-1] != (story.Level{Known: true}) {
		t.Errorf("got %+v", levels)
	}
}

// In a bubble the real clock is as regular as the virtual one.
func onTheRealClock(t *testing.T, main loop.Coro) (s *story.Story) {
	synctest.Test(t, func(*testing.T) { s = story.Tell(RecordReal(main))[0] })
	return s
}

func TestAGoroutinesLinesAreItsOwn(t *testing.T) {
	s := onTheRealClock(t, loop.Gather(
		loop.Named("download", func(t *loop.Task) error {
			print := Printer(t)
			return t.Await(loop.Blocking(func(context.Context) error {
				for _, line := range []string{"during a turn", "while idle"} {
					time.Sleep(200 * time.Millisecond)
					print(line)
				}
				time.Sleep(200 * time.Millisecond)
				return nil
			}))
		}),
		Task("hog", do(func() { time.Sleep(300 * time.Millisecond) }), Print("hog"), loop.Sleep(time.Second)),
	))
	wantInOrder(t, s,
		"It prints “hog”. It waits for Sleep(1s). This turn blocks the loop for 300ms",
		"200ms The goroutine of download's Blocking call runs beside the loop. It prints “during a turn”.",
		"300ms Nothing is ready, so the loop waits 100ms.",
		"400ms The goroutine of download's Blocking call runs beside the loop. It prints “while idle”.",
		"waits 200ms for a goroutine to call in", "download resumes: the goroutine of its Blocking call has returned.",
		"1.3s hog resumes: its Sleep(1s) has run out.")
}

func TestASlowMachineInventsNoGoroutine(t *testing.T) {
	slow := new(loop.Trace)
	for i, e := range Record(PingPong()).Events() {
		if e.Time += time.Duration(i) * 7 * time.Millisecond; e.Kind == trace.RunStarted {
			e.Label = "real"
		}
		slow.Add(e)
	}
	if text := told(story.Tell(slow)[0]); strings.Contains(text, "goroutine") || strings.Count(text, "for the next timer") != 2 {
		t.Error(text)
	}
}

func TestALateTimerIsSaidToBeLate(t *testing.T) {
	s := onTheRealClock(t, loop.Gather(Task("beat", loop.Sleep(100*time.Millisecond)), Task("hog", do(func() { time.Sleep(time.Second) }))))
	wantInOrder(t, s, "1s beat resumes: Sleep(100ms) was due at 100ms, but the loop was held up until now.")
}

func TestTheToyLoop(t *testing.T) {
	wantInOrder(t, story.Tell(Toy(5 * time.Millisecond))[0], "Start ping", "Start pong", "End p", "End p", "The run ends")
}

func TestAFullTraceSaysSo(t *testing.T) {
	full := &loop.Trace{Limit: 20}
	for _, e := range Record(PingPong()).Events() {
		full.Add(e)
	}
	s := story.Tell(full)[0]
	wantInOrder(t, s, "The picture leaves out", "The run ends at 3s.", "The trace was full after 20 events")
	if s.Steps[len(s.Steps)-1].Panels != nil {
		t.Error("the panels tell of what was not recorded")
	}
	wantInOrder(t, story.Tell(new(loop.Trace))[0], "Nothing has been recorded")
}

func TestEachSideOfADifferenceSaysItsOwn(t *testing.T) {
	second, long := loop.Sleep(time.Second), strings.Repeat("x", 200)
	after := func(d time.Duration, last loop.Coro) loop.Coro { return Task("main", loop.Sleep(d), last) }
	for name, test := range map[string]struct {
		a, b         loop.Coro
		ours, theirs string
	}{
		"a line":            {Print("a"), Print("b"), "line 1 is “a”", "line 1 is “b”"},
		"a missing line":    {Print("a"), second, "line 1 is “a”", "nothing more is printed"},
		"a long line's end": {Print(long + "a"), Print(long + "b"), `xa"`, `xb"`},
		"a tab":             {Print("a\tb"), Print("a b"), `"a\tb"`, `"a b"`},
		"a time":            {after(time.Second, Print("a")), after(time.Second+1, Print("a")), "comes at 1s", "comes at 1.000000001s"},
		"the last error":    {after(time.Second, Fail("a")), after(time.Second, Fail("b")), "main fails at 1s with “a”", "main fails at 1s with “b”"},
		"an error or none":  {after(time.Second, Fail("a")), Task("main", second), "main fails at 1s", "main finishes at 1s"},
		"who runs":          {Task("a"), Task("b"), "a takes a turn", "b takes a turn"},
		"nothing":           {PingPong(), PingPong(), "No difference", "No difference"},
	} {
		t.Run(name, func(t *testing.T) {
			both := story.Tell(Record(test.a), Record(test.b))
			wantInOrder(t, both[0], test.ours)
			wantInOrder(t, both[1], test.theirs)
		})
	}
}

func TestNoTwoRunsAreGivenTheSameFirstDifference(t *testing.T) {
	for seed := range uint64(100) {
		ending := func(err error) *loop.Trace {
			return Record(loop.Named("main", func(t *loop.Task) error { _ = t.Await(RandomProgram(seed)); return err }))
		}
		for _, both := range [][]*story.Story{story.Tell(Random(seed), Random(seed+1)), story.Tell(ending(nil), ending(errors.New("late")))} {
			if verdict := both[0].Verdict; verdict == both[1].Verdict && strings.Contains(verdict, "First difference") {
				t.Errorf("seed %d: both say %q", seed, verdict)
			}
		}
	}
}

func TestTime(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0: "0s", 39_903_427: "39.9ms", 1001 * time.Millisecond: "1.001s", time.Second / 3: "333.3ms", 2 * time.Minute: "2m", time.Hour + time.Second: "1h0m1s",
	} {
		if got := story.Time(d); got != want {
			t.Errorf("%d: got %s, want %s", d, got, want)
		}
	}
}

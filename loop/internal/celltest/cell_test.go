// Package celltest tries loop and explore from cells. It stands apart because a
// session becomes the whole process's loop.Host.
package celltest

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/kernel/eval"
	"github.com/loopbook/loopbook/loop/internal/looptest"
)

// notebook returns a function that runs a cell and returns its value.
func notebook() func(t testing.TB, source string) string {
	session := eval.New(eval.Config{Stdout: io.Discard, Stderr: io.Discard})
	return func(t testing.TB, source string) string {
		t.Helper()
		outcome := session.Run(eval.Cell{Number: 1, Source: source})
		if outcome.Failure != nil {
			t.Fatal(strings.Join(outcome.Failure.Traceback, "\n"))
		}
		text, _ := outcome.Value["text/plain"].(string)
		return text
	}
}

func TestSameOrderAsAsyncioInACell(t *testing.T) {
	player, err := os.ReadFile("../../player_test.go")
	if err != nil {
		t.Fatal(err)
	}
	run := notebook()
	run(t, string(player))
	run(t, `func play(program string, logsEnding bool) string {
		var main []any
		if err := json.Unmarshal([]byte(program), &main); err != nil { panic(err) }
		return strings.Join(playProgram(main, logsEnding), "\n")
	}`)
	all, _ := looptest.Scenarios(t)
	for _, s := range all {
		program, err := json.Marshal(s.Main())
		if err != nil {
			t.Fatal(err)
		}
		if got, want := run(t, fmt.Sprintf("play(%q, %t)", program, s.Extended())), strings.Join(s.Trace, "\n"); got != want {
			t.Errorf("%s:\n got %q\nwant %q", s.ID, got, want)
		}
	}
}

func TestTasksGoByTheirFunctionsNames(t *testing.T) {
	got := notebook()(t, `
		var names []string
		func ping(t *loop.Task) error { names = append(names, t.Name()); return nil }
		func worker() loop.Coro { return func(t *loop.Task) error { return ping(t) } }
		type Server struct{}
		func (Server) Serve(t *loop.Task) error { return ping(t) }
		loop.Run(loop.Gather(ping, worker(), Server{}.Serve, func(t *loop.Task) error { return ping(t) }))
		names`)
	if want := "[ping worker Serve task-5]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func BenchmarkInACell(b *testing.B) {
	run := notebook()
	run(b, `func work(tasks, sleeps int, length time.Duration) {
		workers := slices.Repeat([]loop.Coro{func(t *loop.Task) error {
			for range sleeps {
				if err := t.Await(loop.Sleep(length)); err != nil {
					return err
				}
			}
			return nil
		}}, tasks)
		if err := loop.Run(loop.Gather(workers...)); err != nil {
			panic(err)
		}
	}`)
	looptest.Compare(b, func(b *testing.B, w looptest.Workload) {
		run(b, fmt.Sprintf("work(%d, %d, %d)", w.Tasks, w.Sleeps, w.Length))
	})
}

func BenchmarkExploreInACell(b *testing.B) {
	run := notebook()
	run(b, `func request(name string) loop.Coro {
		return func(t *loop.Task) error {
			for _, step := range []string{"connect", "send", "receive"} {
				if err := t.Await(explore.IO(name + step)); err != nil {
					return err
				}
			}
			fmt.Println(name)
			return nil
		}
	}`)
	schedules := 0
	for b.Loop() {
		var n int
		if _, err := fmt.Sscan(run(b, `explore.Run(loop.Gather(request("a"), request("b"), request("c")), explore.Schedules(2000)).Schedules`), &n); err != nil {
			b.Fatal(err)
		}
		schedules += n
	}
	b.ReportMetric(float64(schedules)/b.Elapsed().Seconds(), "schedules/s")
}

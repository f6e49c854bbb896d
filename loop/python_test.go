package loop_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/version"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/internal/python"
	"github.com/loopbook/loopbook/internal/python/pythontest"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/internal/looptest"
)

var allInPython = flag.Bool("python.all", false, "record every scenario in Python, and not a sample")

func TestPythonsTraceTellsTheSameStory(t *testing.T) {
	if version.Compare("go"+pythontest.Version(), "go3.13") < 0 {
		t.Skip("the scenarios need Python 3.13 or later")
	}
	all, committed := looptest.Scenarios(t)
	if committed && !*allInPython {
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		all = all[:60]
	}
	var printed strings.Builder
	session := &python.Session{Console: python.Console{Folder: "../testdata/asyncio-order", Stdout: &printed, Stderr: os.Stderr}}
	defer session.Close()
	for _, s := range all {
		printed.Reset()
		body, _ := json.Marshal(s.Main())
		source := fmt.Sprintf("import sys; sys.dont_write_bytecode = True\nimport watched; watched.play(%q, '%t' == 'true')", body, s.Extended())
		if ended, err := session.Run(python.Cell{Name: s.ID, Source: source, Virtual: true, As: "scenario"}, nil); err != nil || ended.Error != "" {
			t.Fatal(s.ID, err, strings.Join(ended.Traceback, "\n"))
		}
		if got := strings.Split(strings.TrimSpace(printed.String()), "\n"); !slices.Equal(got, s.Trace) {
			t.Errorf("%s: recording has changed the order:\n got %q\nwant %q", s.ID, got, s.Trace)
			continue
		}
		inGo := new(loop.Trace)
		play(s, loop.Record(inGo))
		inPython, _ := python.Kept("scenario")
		got, want := turnsOf(inPython), turnsOf(inGo)
		for i := range max(len(got), len(want)) {
			if i == len(got) || i == len(want) || got[i] != want[i] {
				t.Errorf("%s: after %s\n Python: %q\n     Go: %q", s.ID, want[i-1], got[i:min(i+1, len(got))], want[i:min(i+1, len(want))])
				break
			}
		}
	}
	t.Logf("%d scenarios", len(all))
}

var waitsForSeveral = []trace.WaitKind{trace.ForAll, trace.ForFirst, trace.ForFirstError}

// turnsOf lists the facts from which a story tells who runs when, why, and to what end.
func turnsOf(recording *loop.Trace) (facts []string) {
	pauses := map[int]trace.Event{}
	for _, e := range recording.Events() {
		// Of tasks that have ended already, asyncio.wait hears first of whichever comes first in a set.
		if pause := pauses[e.Task]; e.Cause.Kind == trace.ByEnd && slices.Contains(waitsForSeveral, pause.Wait.Kind) && !slices.Contains(pause.Awaited, e.Cause.Task) {
			e.Cause.Task = 0
		}
		fact := fmt.Sprintf("%v %s %d", e.Time, e.Kind, e.Task)
		if e.Err != nil {
			fact += fmt.Sprint(" error, cancelled: ", errors.Is(e.Err, loop.ErrCancelled) && !e.Failed)
		}
		switch e.Kind {
		case trace.TaskPaused:
			// With no time, WaitFor waits for its task's end by Wait, and wait_for by itself.
			if pauses[e.Task] = e; e.Wait.Kind == trace.ForAll && len(e.Awaited) == 1 {
				e.Wait.Kind = trace.ForTask
			}
			o := e.Wait.Object
			fact += fmt.Sprintf(" for %s %v %v, %s at %d of %d", e.Wait.Kind, e.Wait.Length, slices.Sorted(slices.Values(e.Awaited)), o.Kind, o.Level, o.Capacity)
			for _, holder := range o.Holders {
				fact += fmt.Sprint(", held by ", holder.ID)
			}
		case trace.CallbackStarted:
			if e.Internal {
				continue
			}
			fallthrough
		case trace.TaskSpawned, trace.TaskStarted, trace.TaskResumed, trace.CancelRequested:
			fact += fmt.Sprintf(" by %s %d %d", e.Cause.Kind, e.Cause.Task, e.Cause.Failed)
		case trace.TaskFinished, trace.Deadlocked, trace.RunEnded:
		default:
			continue
		}
		facts = append(facts, fact)
	}
	return facts
}

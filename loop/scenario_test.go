package loop_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/internal/looptest"
)

func TestSameOrderAsAsyncio(t *testing.T) {
	looptest.NoLeaks(t)
	all, _ := looptest.Scenarios(t)
	for _, s := range all {
		if got := play(s); !slices.Equal(got, s.Trace) {
			t.Errorf("%s:\n got %q\nwant %q", s.ID, got, s.Trace)
		}
	}
	t.Logf("%d scenarios", len(all))
}

// An observed loop runs every task through turn. Any other takes the shortcut of
// successor, and TestSameOrderAsAsyncio holds that to the same lines.
func TestTheShortcutChangesNoOrder(t *testing.T) {
	all, _ := looptest.Scenarios(t)
	for _, s := range all {
		if got := play(s, loop.Observe(func(loop.TraceEvent) {})); !slices.Equal(got, s.Trace) {
			t.Errorf("%s:\n got %q\nwant %q", s.ID, got, s.Trace)
		}
	}
}

func TestRecordingKeepsTheOrderAndTellsAllOfIt(t *testing.T) {
	all, committed := looptest.Scenarios(t)
	stride := 1
	if committed {
		stride = 5
	}
	for i := 0; i < len(all); i += stride {
		var trace loop.Trace
		if got := play(all[i], loop.Record(&trace)); !slices.Equal(got, all[i].Trace) {
			t.Errorf("%s:\n got %q\nwant %q", all[i].ID, got, all[i].Trace)
		}
		looptest.CheckTrace(t, trace.Events())
	}
}

func TestLoopsOnDifferentGoroutinesAreIndependent(t *testing.T) {
	all, _ := looptest.Scenarios(t)
	var wg sync.WaitGroup
	for i := 0; i < len(all); i += 10 {
		wg.Go(func() {
			if got := play(all[i]); !slices.Equal(got, all[i].Trace) {
				t.Errorf("%s:\n got %q\nwant %q", all[i].ID, got, all[i].Trace)
			}
		})
	}
	wg.Wait()
}

func play(s looptest.Scenario, opts ...loop.Option) []string {
	return playProgram(s.Main(), s.Extended(), opts...)
}

package loop_test

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/internal/looptest"
)

func sleeper(times int, d time.Duration) loop.Coro {
	return func(t *loop.Task) error {
		for range times {
			if err := t.Await(loop.Sleep(d)); err != nil {
				return err
			}
		}
		return nil
	}
}

func BenchmarkCompiled(b *testing.B) {
	looptest.Compare(b, func(b *testing.B, w looptest.Workload) {
		workers := make([]loop.Coro, w.Tasks)
		for i := range workers {
			workers[i] = sleeper(w.Sleeps, w.Length)
		}
		if err := loop.Run(loop.Gather(workers...)); err != nil {
			b.Fatal(err)
		}
	})
}

// BenchmarkSleepingTasks reports what a task costs while all of them sleep at once.
func BenchmarkSleepingTasks(b *testing.B) {
	for _, n := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var memory runtime.MemStats
			for b.Loop() {
				measure := func(*loop.Task) error { runtime.ReadMemStats(&memory); return nil }
				tasks := append(slices.Repeat([]loop.Coro{sleeper(1, time.Hour)}, n), measure)
				if err := loop.Run(loop.Gather(tasks...), loop.VirtualClock()); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/task")
			b.ReportMetric(float64(memory.Sys-memory.HeapReleased)/1e6, "MB")
			debug.FreeOSMemory()
		})
	}
}

func TestSwitchesAndSleepsAllocateNothing(t *testing.T) {
	for _, d := range []time.Duration{0, time.Nanosecond} {
		err := loop.Run(func(task *loop.Task) error {
			task.Spawn(sleeper(1e9, d))
			if n := testing.AllocsPerRun(1000, func() { _ = task.Await(loop.Sleep(0)) }); n != 0 {
				t.Errorf("%v allocations beside Sleep(%v)", n, d)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

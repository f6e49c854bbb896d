package page_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/internal/page"
	"github.com/loopbook/loopbook/tutorial/internal/story"
	"github.com/loopbook/loopbook/tutorial/internal/storytest"
)

// BenchmarkPicture gives the cost of a run alone, and with its recording and its
// picture. The turns are those of four long tasks, or of many short ones.
func BenchmarkPicture(b *testing.B) {
	for _, shape := range []string{"long", "many"} {
		for _, turns := range []int{200, 2000, 20_000} {
			tasks := map[string]int{"long": 4, "many": turns / 2}[shape]
			program := storytest.Crowd(tasks, func(i int) loop.Coro {
				return storytest.Task("worker", slices.Repeat([]loop.Coro{loop.Sleep(time.Duration(i+1) * time.Second)}, turns/tasks-1)...)
			})
			b.Run(fmt.Sprintf("%s/%d/run", shape, turns), func(b *testing.B) {
				for b.Loop() {
					_ = loop.Run(program, loop.VirtualClock())
				}
			})
			b.Run(fmt.Sprintf("%s/%d/drawn", shape, turns), func(b *testing.B) {
				for b.Loop() {
					trace := &loop.Trace{Limit: 1 << 20}
					_ = loop.Run(program, loop.VirtualClock(), loop.Record(trace))
					page.Outputs(story.Tell(trace)...)
				}
			})
		}
	}
}

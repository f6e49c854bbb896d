// Package lockinorder checks the exercise lock-in-order.
package lockinorder

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/loopbook/loopbook/tutorial/trial"
)

type cooking = func(tools []*sync.Mutex, a, b int, work func())

// Check wants work done once with both tools locked, and no cook held up by one that shares no tool.
func Check(tr *trial.Trial, withTools cooking) {
	for _, needs := range [][][2]int{
		{{0, 1}}, {{3, 1}},
		{{0, 1}, {1, 0}}, {{0, 2}, {2, 0}}, {{0, 3}, {3, 0}}, {{1, 2}, {2, 1}}, {{1, 3}, {3, 1}}, {{2, 3}, {3, 2}},
		{{0, 1}, {1, 2}, {2, 0}},
	} {
		tr.Case("cooks who need the tools %v", needs)
		tr.Explore(func() { cookTogether(tr, withTools, needs, 0) })
	}

	for _, needs := range [][][2]int{{{0, 1}, {3, 2}}, {{0, 2}, {1, 3}}} {
		tr.Case("cooks who need the tools %v, for a minute each", needs)
		tr.Explore(func() {
			if cookTogether(tr, withTools, needs, time.Minute); tr.Elapsed() >= 2*time.Minute {
				tr.Fail("They have no tool in common, and yet it took %v.", tr.Elapsed())
			}
		})
	}
}

func cookTogether(tr *trial.Trial, withTools cooking, needs [][2]int, length time.Duration) {
	tools := []*sync.Mutex{{}, {}, {}, {}}
	for i, tool := range tools {
		tr.Name(tool, fmt.Sprintf("tools[%d]", i))
	}
	var cooks []func()
	for _, need := range needs {
		cooks = append(cooks, func() {
			calls := 0
			withTools(slices.Clone(tools), need[0], need[1], func() {
				tr.Sleep(length)
				for _, tool := range need {
					if !isLocked(tools[tool]) {
						tr.Fail("Tool %d was not locked while `work` ran.", tool)
					}
				}
				calls++
			})
			tr.Equal("how many times `work` had run when `withTools` returned", calls, 1)
		})
	}
	tr.Together("cook", cooks...)
	for i, tool := range tools {
		if isLocked(tool) {
			tr.Fail("Tool %d was still locked after every cook had returned.", i)
		}
	}
}

func isLocked(tool *sync.Mutex) bool {
	if !tool.TryLock() {
		return true
	}
	tool.Unlock()
	return false
}

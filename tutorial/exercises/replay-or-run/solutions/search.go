//go:build ignore

package main

import (
	"fmt"

	"github.com/loopbook/loopbook/tutorial"
)

func replayOrRun(saved map[int]int, id int, run func() (int, error)) (int, error) {
	for savedID, result := range saved {
		if savedID == id {
			return result, nil
		}
	}
	result, err := run()
	if err != nil {
		return -1, fmt.Errorf("step %d: %w", id, err)
	}
	saved[id] = result
	return result, nil
}

func main() {
	tutorial.Check("replay-or-run", replayOrRun)
}

//go:build ignore

// Feedback: was run again

package main

import "github.com/loopbook/loopbook/tutorial"

func replayOrRun(saved map[int]int, id int, run func() (int, error)) (int, error) {
	result, err := run()
	if result, ok := saved[id]; ok {
		return result, nil
	}
	if err == nil {
		saved[id] = result
	}
	return result, err
}

func main() {
	tutorial.Check("replay-or-run", replayOrRun)
}

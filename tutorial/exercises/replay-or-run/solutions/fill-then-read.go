//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func replayOrRun(saved map[int]int, id int, run func() (int, error)) (int, error) {
	if _, found := saved[id]; !found {
		result, err := run()
		if err != nil {
			return 0, err
		}
		saved[id] = result
	}
	return saved[id], nil
}

func main() {
	tutorial.Check("replay-or-run", replayOrRun)
}

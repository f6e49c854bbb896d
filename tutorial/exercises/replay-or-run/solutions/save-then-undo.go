//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func replayOrRun(saved map[int]int, id int, run func() (int, error)) (int, error) {
	var err error
	if _, found := saved[id]; !found {
		saved[id], err = run()
	}
	result := saved[id]
	if err != nil {
		delete(saved, id)
	}
	return result, err
}

func main() {
	tutorial.Check("replay-or-run", replayOrRun)
}

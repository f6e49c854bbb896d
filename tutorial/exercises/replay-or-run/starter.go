//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func replayOrRun(saved map[int]int, id int, run func() (int, error)) (int, error) {
	tutorial.ToDo()
	return run()
}

func main() {
	tutorial.Check("replay-or-run", replayOrRun)
}

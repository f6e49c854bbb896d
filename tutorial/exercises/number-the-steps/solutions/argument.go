//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func runSteps(steps []func(id int)) {
	done := make(chan bool)
	run := func(step func(int), id int) {
		step(id)
		done <- true
	}
	for i, step := range steps {
		go run(step, i+1)
	}
	for range steps {
		<-done
	}
}

func main() {
	tutorial.Check("number-the-steps", runSteps)
}

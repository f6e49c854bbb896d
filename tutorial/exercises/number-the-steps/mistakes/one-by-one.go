//go:build ignore

// Feedback: Likely cause: Each call begins only when the one before it has ended.

package main

import "github.com/loopbook/loopbook/tutorial"

func runSteps(steps []func(id int)) {
	for i, step := range steps {
		step(i + 1)
	}
}

func main() {
	tutorial.Check("number-the-steps", runSteps)
}

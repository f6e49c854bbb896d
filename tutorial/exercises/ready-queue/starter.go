//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func takeTurns(queue []func() (more bool)) {
	tutorial.ToDo()
	for _, task := range queue {
		task()
	}
}

func main() {
	tutorial.Check("ready-queue", takeTurns)
}

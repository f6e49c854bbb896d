//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func runAll(jobs []func()) {
	tutorial.ToDo()
	for _, job := range jobs {
		go job()
	}
}

func main() {
	tutorial.Check("wait-for-all", runAll)
}

//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func serve(orders []int, cooks int, cook func(order int)) {
	tutorial.ToDo()
	for _, order := range orders {
		cook(order)
	}
}

func main() {
	tutorial.Check("worker-pool", serve)
}

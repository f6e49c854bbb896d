//go:build ignore

// Feedback: move 1 is 4, but the choices there are 1 to 3

package main

import (
	"fmt"
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func main() {
	tutorial.Check("lose-a-deposit", bank, "4, 1")
}

func bank() {
	balance := 0
	deposit := func() {
		seen := balance
		balance = seen + 10
	}
	var wg sync.WaitGroup
	wg.Go(deposit)
	wg.Go(deposit)
	wg.Wait()
	fmt.Println("balance:", balance)
}

//go:build ignore

package main

import (
	"fmt"
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func main() {
	tutorial.Check("lose-a-deposit", bank, "2, 3, 2, 2")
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

//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func total(shops []func() int) int {
	prices := make(chan int)
	for _, ask := range shops {
		go func() { prices <- ask() }()
	}
	sum := 0
	for range shops {
		sum += <-prices
	}
	return sum
}

func main() {
	tutorial.Check("add-up-safely", total)
}

//go:build ignore

package main

import (
	"sync"

	"github.com/loopbook/loopbook/tutorial"
)

func fastest(mirrors []func() string) string {
	first := make(chan string)
	var once sync.Once
	for _, ask := range mirrors {
		go func() {
			answer := ask()
			once.Do(func() { first <- answer })
		}()
	}
	return <-first
}

func main() {
	tutorial.Check("stop-the-leak", fastest)
}

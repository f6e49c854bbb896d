//go:build ignore

// Feedback: Look at when `fastest` returned

package main

import "github.com/loopbook/loopbook/tutorial"

func fastest(mirrors []func() string) string {
	answers := make(chan string)
	for _, ask := range mirrors {
		go func() { answers <- ask() }()
	}
	first := <-answers
	for range mirrors[1:] {
		<-answers
	}
	return first
}

func main() {
	tutorial.Check("stop-the-leak", fastest)
}

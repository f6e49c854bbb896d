//go:build ignore

// Feedback: leak

package main

import "github.com/loopbook/loopbook/tutorial"

func fastest(mirrors []func() string) string {
	answers := make(chan string, 1)
	for _, ask := range mirrors {
		go func() { answers <- ask() }()
	}
	return <-answers
}

func main() {
	tutorial.Check("stop-the-leak", fastest)
}

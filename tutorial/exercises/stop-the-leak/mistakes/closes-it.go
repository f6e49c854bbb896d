//go:build ignore

// Feedback: closes

package main

import "github.com/loopbook/loopbook/tutorial"

func fastest(mirrors []func() string) string {
	answers := make(chan string)
	defer close(answers)
	for _, ask := range mirrors {
		go func() { answers <- ask() }()
	}
	return <-answers
}

func main() {
	tutorial.Check("stop-the-leak", fastest)
}

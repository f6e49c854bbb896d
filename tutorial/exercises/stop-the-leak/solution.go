//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func fastest(mirrors []func() string) string {
	answers := make(chan string, len(mirrors))
	for _, ask := range mirrors {
		go func() { answers <- ask() }()
	}
	return <-answers
}

func main() {
	tutorial.Check("stop-the-leak", fastest)
}

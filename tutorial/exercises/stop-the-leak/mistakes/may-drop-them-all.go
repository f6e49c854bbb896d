//go:build ignore

// Feedback: deadlock

package main

import "github.com/loopbook/loopbook/tutorial"

func fastest(mirrors []func() string) string {
	answers := make(chan string)
	for _, ask := range mirrors {
		go func() {
			select {
			case answers <- ask():
			default:
			}
		}()
	}
	return <-answers
}

func main() {
	tutorial.Check("stop-the-leak", fastest)
}

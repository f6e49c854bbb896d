//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func fastest(mirrors []func() string) string {
	answers, done := make(chan string), make(chan bool)
	defer close(done)
	for _, ask := range mirrors {
		go func() {
			select {
			case answers <- ask():
			case <-done:
			}
		}()
	}
	return <-answers
}

func main() {
	tutorial.Check("stop-the-leak", fastest)
}

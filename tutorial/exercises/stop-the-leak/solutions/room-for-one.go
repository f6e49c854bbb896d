//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func fastest(mirrors []func() string) string {
	first := make(chan string, 1)
	for _, ask := range mirrors {
		go func() {
			select {
			case first <- ask():
			default:
			}
		}()
	}
	return <-first
}

func main() {
	tutorial.Check("stop-the-leak", fastest)
}

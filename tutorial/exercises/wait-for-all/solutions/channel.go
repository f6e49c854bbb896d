//go:build ignore

package main

import "github.com/loopbook/loopbook/tutorial"

func runAll(jobs []func()) {
	done := make(chan bool)
	for _, job := range jobs {
		go func() {
			job()
			done <- true
		}()
	}
	for range jobs {
		<-done
	}
}

func main() {
	tutorial.Check("wait-for-all", runAll)
}

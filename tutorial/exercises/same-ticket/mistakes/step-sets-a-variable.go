//go:build ignore

// Feedback: It returned ticket 0

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable"
	"github.com/loopbook/loopbook/tutorial"
)

func raffle(t *loop.Task, draw func() int, announce func(ticket int) loop.Coro) (int, error) {
	ticket := 0
	_ = t.Await(durable.Do("draw", func(*loop.Task) error { ticket = draw(); return nil }))
	err := t.Await(durable.Do("announce", announce(ticket)))
	return ticket, err
}

func main() {
	tutorial.Check("same-ticket", raffle)
}

//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable"
	"github.com/loopbook/loopbook/tutorial"
)

func raffle(t *loop.Task, draw func() int, announce func(ticket int) loop.Coro) (int, error) {
	ticket, err := loop.Await(t, durable.Step("draw", func(*loop.Task) (int, error) { return draw(), nil }))
	if err != nil {
		return 0, err
	}
	return loop.Await(t, durable.Step("announce", func(t *loop.Task) (int, error) { return ticket, t.Await(announce(ticket)) }))
}

func main() {
	tutorial.Check("same-ticket", raffle)
}

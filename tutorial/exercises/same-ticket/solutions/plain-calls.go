//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable"
	"github.com/loopbook/loopbook/tutorial"
)

func raffle(t *loop.Task, draw func() int, announce func(ticket int) loop.Coro) (int, error) {
	drawing := durable.Step("lottery", func(*loop.Task) (int, error) { return draw(), nil })
	ticket, err := drawing(t)
	if err == nil {
		err = durable.Do("tell everybody", announce(ticket))(t)
	}
	return ticket, err
}

func main() {
	tutorial.Check("same-ticket", raffle)
}

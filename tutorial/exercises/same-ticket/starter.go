//go:build ignore

package main

import (
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable"
	"github.com/loopbook/loopbook/tutorial"
)

func raffle(t *loop.Task, draw func() int, announce func(ticket int) loop.Coro) (int, error) {
	tutorial.ToDo()
	ticket := draw()
	err := t.Await(durable.Do("announce", announce(ticket)))
	return ticket, err
}

func main() {
	tutorial.Check("same-ticket", raffle)
}

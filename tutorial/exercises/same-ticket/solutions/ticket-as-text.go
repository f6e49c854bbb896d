//go:build ignore

package main

import (
	"strconv"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable"
	"github.com/loopbook/loopbook/tutorial"
)

func raffle(t *loop.Task, draw func() int, announce func(ticket int) loop.Coro) (int, error) {
	text, err := loop.Await(t, durable.Step("ticket", func(*loop.Task) (string, error) { return strconv.Itoa(draw()), nil }))
	if err != nil {
		return 0, err
	}
	ticket, err := strconv.Atoi(text)
	if err != nil {
		return 0, err
	}
	return ticket, t.Await(durable.Do("announce", announce(ticket)))
}

func main() {
	tutorial.Check("same-ticket", raffle)
}

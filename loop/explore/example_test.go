package explore_test

import (
	"fmt"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/explore"
)

// Gather starts its tasks in order, and they finish in any.
func ExampleRun() {
	fetch := func(name string) loop.Coro {
		return func(t *loop.Task) error {
			fmt.Println("start", name)
			err := t.Await(explore.IO("fetch"))
			fmt.Println("end", name)
			return err
		}
	}
	fmt.Println(explore.Run(loop.Gather(fetch("a"), fetch("b"))))
	// Output:
	// 3 schedules, 2 output orders. That covers everything: every order in which the I/O can finish, ties included.
	//      2×  start a | start b | end a | end b
	//      1×  start a | start b | end b | end a
	// Always in this order: start a → start b → …
	// No schedule fails.
}

func ExampleReplay() {
	firstIsFirst := func(t *loop.Task) error {
		first, second := t.Spawn(explore.IO("first")), t.Spawn(explore.IO("second"))
		if err := t.Await(loop.Join(second)); err != nil {
			return err
		}
		if !first.Done() {
			return fmt.Errorf("overtaken at %v", t.Loop().Now())
		}
		return nil
	}
	schedule := explore.Run(firstIsFirst).Failure.Schedule
	fmt.Println(schedule, loop.Run(firstIsFirst, explore.Replay(schedule)))
	// Output: [20ms 10ms] overtaken at 10ms
}

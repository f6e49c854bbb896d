package toy_test

import (
	"fmt"
	"time"

	"github.com/loopbook/loopbook/loop/toy"
)

func player(name string, d time.Duration) *toy.Task {
	return toy.NewTask(name, nil, func(self *toy.Task, yield func(*toy.Task) bool) {
		fmt.Println("Start", name)
		yield(toy.Sleep(self, d))
		fmt.Println("End", name)
	})
}

func Example() {
	l := toy.NewEventLoop()
	l.PushTask(player("ping", 300*time.Millisecond), player("pong", 20*time.Millisecond))
	l.RunUntilComplete()
	// Output:
	// Start ping
	// Start pong
	// End pong
	// End ping
}

func Example_forgottenWaiter() {
	l := toy.NewEventLoop()
	defer l.Close()
	l.PushTask(toy.NewTask("forgetful", nil, func(_ *toy.Task, yield func(*toy.Task) bool) {
		fmt.Println("before")
		yield(toy.Sleep(nil, 0))
		fmt.Println("after")
	}))
	l.RunUntilComplete()
	fmt.Println("the loop is done")
	// Output:
	// before
	// the loop is done
}

func Example_wokenTwice() {
	l := toy.NewEventLoop()
	defer l.Close()
	l.PushTask(toy.NewTask("parent", nil, func(self *toy.Task, yield func(*toy.Task) bool) {
		l.PushTask(toy.Sleep(self, 0))
		yield(toy.Sleep(self, 0))
		yield(toy.Sleep(self, time.Hour))
		fmt.Println("an hour cannot have passed")
		l.Stop()
	}))
	l.RunForever()
	// Output: an hour cannot have passed
}

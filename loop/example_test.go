package loop_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/loopbook/loopbook/loop"
)

// run runs main on the virtual clock, so that the examples take no time.
func run(main loop.Coro) {
	if err := loop.Run(main, loop.VirtualClock()); err != nil {
		fmt.Println("error:", err)
	}
}

// job waits, and says how and when it ended.
func job(name string, d time.Duration) loop.Coro {
	return func(t *loop.Task) error {
		if err := t.Await(loop.Sleep(d)); err != nil {
			fmt.Println(t.Loop().Now(), name, "is cancelled")
			return err
		}
		fmt.Println(t.Loop().Now(), name, "is done")
		return nil
	}
}

func failing(d time.Duration) loop.Coro {
	return func(t *loop.Task) error {
		if err := t.Await(loop.Sleep(d)); err != nil {
			return err
		}
		return errors.New("burnt")
	}
}

func answer(n int, d time.Duration) loop.Async[int] {
	return func(t *loop.Task) (int, error) { return n, t.Await(loop.Sleep(d)) }
}

func ExampleSleep() {
	run(func(t *loop.Task) error {
		t.Spawn(func(*loop.Task) error { fmt.Println("child"); return nil })
		fmt.Println("before")
		err := t.Await(loop.Sleep(0))
		fmt.Println("after")
		return err
	})
	// Output:
	// before
	// child
	// after
}

func ExampleGather() {
	run(loop.Gather(job("ping", 3*time.Second), job("pong", 2*time.Second)))
	// Output:
	// 2s pong is done
	// 3s ping is done
}

func ExampleGatherAll() {
	var errs []error
	run(loop.GatherAll(&errs, failing(time.Second), job("tea", 2*time.Second)))
	fmt.Println(errs)
	// Output:
	// 2s tea is done
	// [burnt <nil>]
}

func ExampleJoin() {
	run(func(t *loop.Task) error {
		tea := t.Spawn(job("tea", 2*time.Second))
		return errors.Join(t.Await(job("toast", time.Second)), t.Await(loop.Join(tea)))
	})
	// Output:
	// 1s toast is done
	// 2s tea is done
}

func ExampleWait() {
	run(func(t *loop.Task) error {
		return t.Await(loop.Wait(loop.FirstDone, t.Spawn(job("hare", time.Hour)), t.Spawn(job("tortoise", time.Minute))))
	})
	// Output:
	// 1m0s tortoise is done
	// 1m0s hare is cancelled
}

func ExampleWaitFor() {
	err := loop.Run(loop.WaitFor(time.Second, job("tea", time.Minute)), loop.VirtualClock())
	fmt.Println(errors.Is(err, loop.ErrTimeout))
	// Output:
	// 1s tea is cancelled
	// true
}

func ExampleShield() {
	run(func(t *loop.Task) error {
		saving := t.Spawn(job("saving", 2*time.Second))
		err := t.Await(loop.WaitFor(time.Second, loop.Shield(saving)))
		fmt.Println("timed out:", errors.Is(err, loop.ErrTimeout))
		return t.Await(loop.Join(saving))
	})
	// Output:
	// timed out: true
	// 2s saving is done
}

func ExampleGroup() {
	run(loop.Group(func(_ *loop.Task, g *loop.TaskGroup) error {
		g.Spawn(job("tea", time.Minute))
		g.Spawn(failing(time.Second))
		return nil
	}))
	// Output:
	// 1s tea is cancelled
	// error: burnt
}

func ExampleAsCompleted() {
	run(func(t *loop.Task) error {
		slow, fast := t.Spawn(loop.Sleep(time.Hour), loop.WithName("slow")), t.Spawn(loop.Sleep(time.Second), loop.WithName("fast"))
		for task, err := range loop.AsCompleted(t, slow, fast) {
			if err != nil {
				return err
			}
			fmt.Println(task.Name())
		}
		return nil
	})
	// Output:
	// fast
	// slow
}

func ExampleCollect() {
	var answers []int
	run(loop.Into(&answers, loop.Collect(answer(1, time.Hour), answer(2, time.Second))))
	fmt.Println(answers)
	// Output: [1 2]
}

func ExampleStart() {
	run(func(t *loop.Task) error {
		future := loop.Start(t, answer(42, time.Second))
		fmt.Println(future.Done())
		n, err := loop.Await(t, future.Result)
		fmt.Println(n)
		return err
	})
	// Output:
	// false
	// 42
}

func ExampleLock() {
	var oven loop.Lock
	bake := func(name string) loop.Coro {
		return func(t *loop.Task) error {
			if err := t.Await(oven.Acquire); err != nil {
				return err
			}
			defer oven.Release()
			return t.Await(job(name, time.Second))
		}
	}
	run(loop.Gather(bake("bread"), bake("cake")))
	// Output:
	// 1s bread is done
	// 2s cake is done
}

func ExampleSemaphore() {
	rings := loop.NewSemaphore(2)
	boil := func(name string) loop.Coro {
		return func(t *loop.Task) error {
			if err := t.Await(rings.Acquire); err != nil {
				return err
			}
			defer rings.Release()
			return t.Await(job(name, time.Second))
		}
	}
	run(loop.Gather(boil("rice"), boil("peas"), boil("eggs")))
	// Output:
	// 1s rice is done
	// 1s peas is done
	// 2s eggs is done
}

func ExampleEvent() {
	run(func(t *loop.Task) error {
		var bell loop.Event
		t.Loop().CallLater(time.Minute, bell.Set)
		err := t.Await(bell.Wait)
		fmt.Println(t.Loop().Now())
		return err
	})
	// Output: 1m0s
}

func ExampleQueue() {
	hatch := loop.NewQueue[string](1)
	cook := func(t *loop.Task) error { return errors.Join(t.Await(hatch.Put("soup")), t.Await(hatch.Put("pie"))) }
	serve := func(t *loop.Task) error {
		for range 2 {
			dish, err := loop.Await(t, hatch.Get)
			if err != nil {
				return err
			}
			fmt.Println(dish)
		}
		return nil
	}
	run(loop.Gather(cook, serve))
	// Output:
	// soup
	// pie
}

func ExampleBlocking() {
	line := make(chan string)
	var heard string
	run(loop.Gather(
		loop.Blocking(func(context.Context) error { heard = <-line; return nil }),
		func(*loop.Task) error { line <- "the loop went on"; return nil },
	))
	fmt.Println(heard)
	// Output: the loop went on
}

func ExampleLocal() {
	var user loop.Local[string]
	run(func(t *loop.Task) error {
		user.Set(t, "guest")
		child := t.Spawn(func(t *loop.Task) error { fmt.Println(user.Get(t)); return nil })
		user.Set(t, "admin")
		return t.Await(loop.Join(child))
	})
	// Output: guest
}

func ExampleEventLoop_RunTurn() {
	l := loop.New(loop.VirtualClock())
	l.CallSoon(func() {
		fmt.Println("first")
		l.CallSoon(func() { fmt.Println("second") })
	})
	for more := true; more; fmt.Println("end of a turn") {
		more = l.RunTurn()
	}
	fmt.Println(l.Close())
	// Output:
	// first
	// end of a turn
	// second
	// end of a turn
	// <nil>
}

func ExampleWaitForValue() {
	run(func(t *loop.Task) error {
		fmt.Println(loop.Await(t, loop.WaitForValue(time.Minute, answer(42, time.Second))))
		fmt.Println(loop.Await(t, loop.WaitForValue(time.Minute, answer(42, time.Hour))))
		return nil
	})
	// Output:
	// 42 <nil>
	// 0 loop: timed out
}

func ExampleQueue_Shutdown() {
	var orders loop.Queue[string]
	orders.TryPut("soup")
	orders.Shutdown(false)
	run(func(t *loop.Task) error {
		for {
			dish, err := loop.Await(t, orders.Get)
			if err != nil {
				return err
			}
			fmt.Println(dish)
		}
	})
	// Output:
	// soup
	// error: loop: the queue is shut down
}

func ExampleCondition() {
	var shelf loop.Condition
	loaves := 0
	baker := func(t *loop.Task) error {
		for range 3 {
			if err := errors.Join(t.Await(loop.Sleep(time.Minute)), t.Await(shelf.Acquire)); err != nil {
				return err
			}
			loaves++
			shelf.NotifyAll()
			shelf.Release()
		}
		return nil
	}
	customer := func(t *loop.Task) error {
		if err := t.Await(shelf.Acquire); err != nil {
			return err
		}
		defer shelf.Release()
		err := t.Await(shelf.WaitFor(func() bool { return loaves >= 2 }))
		fmt.Println(t.Loop().Now(), loaves, "loaves")
		return err
	}
	run(loop.Gather(baker, customer))
	// Output: 2m0s 2 loaves
}

func ExampleBarrier() {
	table := loop.NewBarrier(2)
	guest := func(name string, journey time.Duration) loop.Coro {
		return func(t *loop.Task) error {
			err := errors.Join(t.Await(loop.Sleep(journey)), t.Await(table.Wait))
			fmt.Println(t.Loop().Now(), name, "eats")
			return err
		}
	}
	run(loop.Gather(guest("ann", time.Second), guest("bob", time.Minute)))
	// Output:
	// 1m0s bob eats
	// 1m0s ann eats
}

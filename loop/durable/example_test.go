package durable_test

import (
	"fmt"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable"
)

func say(text string) loop.Coro {
	return func(*loop.Task) error {
		fmt.Println(text)
		return nil
	}
}

func ExampleStore_Workflow() {
	store, err := durable.Open(":memory:")
	if err != nil {
		panic(err)
	}
	defer store.Close()

	order := func(t *loop.Task) error {
		cents, err := loop.Await(t, durable.Step("charge", func(*loop.Task) (int, error) {
			fmt.Println("charging")
			return 1250, nil
		}))
		if err != nil {
			return err
		}
		return t.Await(durable.Do("ship", say(fmt.Sprint("shipping, paid ", cents))))
	}

	fmt.Println(loop.Run(store.Workflow("order-7", order, durable.CrashAfter(1))))
	fmt.Println(loop.Run(store.Workflow("order-7", order)))
	steps, _ := store.Steps("order-7")
	fmt.Println(steps)
	// Output:
	// charging
	// durable: simulated crash after checkpoint 1 of workflow "order-7"
	// shipping, paid 1250
	// <nil>
	// step ID  name    checkpoint  status  result
	// 1        charge  1           done    1250
	// 2        ship    2           done
}

func ExampleIdempotencyKey() {
	store, _ := durable.Open(":memory:")
	defer store.Close()

	charge := durable.Do("charge", func(t *loop.Task) error {
		fmt.Println("charging with key", durable.IdempotencyKey(t))
		return nil
	})
	_ = loop.Run(store.Workflow("order-7", charge, durable.CrashBefore(1)))
	_ = loop.Run(store.Workflow("order-7", charge))
	// Output:
	// charging with key order-7/1
	// charging with key order-7/1
}

func ExampleCounterOnly() {
	after := func(d time.Duration, result string) loop.Async[string] {
		return func(t *loop.Task) (string, error) { return result, t.Await(loop.Sleep(d)) }
	}
	branch := func(who string, latency time.Duration) loop.Async[string] {
		return func(t *loop.Task) (string, error) {
			if _, err := loop.Await(t, durable.Step("find", after(latency, who))); err != nil {
				return "", err
			}
			return loop.Await(t, durable.Step("pay", after(time.Second, who+"'s pay")))
		}
	}
	payroll := func(t *loop.Task) (string, error) {
		pay, err := loop.Await(t, loop.Collect(branch("Ann", 5*time.Second), branch("Bob", time.Second)))
		return fmt.Sprint(pay), err
	}

	counter, _ := durable.CrashEverywhere(payroll, durable.CounterOnly())
	ordered, _ := durable.CrashEverywhere(payroll)
	fmt.Println(counter[len(counter)-1].Result)
	fmt.Println(ordered[len(ordered)-1].Result)
	// Output:
	// [Bob's pay Ann's pay]
	// [Ann's pay Bob's pay]
}

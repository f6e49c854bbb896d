// Package durable runs workflows that survive the death of their process.
//
// # Workflows and steps
//
// A workflow is a coroutine with an ID. Whatever it does to the world, it does
// in steps, and each step's result is committed to an SQLite file before the
// workflow sees it:
//
//	store, err := durable.Open("orders.db")
//	...
//	err = loop.Run(store.Workflow("order-7", func(t *loop.Task) error {
//		receipt, err := loop.Await(t, durable.Step("charge", charge))
//		if err != nil {
//			return err
//		}
//		return t.Await(durable.Do("ship", ship(receipt)))
//	}))
//
// No stack is saved. After a crash, the same call runs the workflow again from
// its first line. Steps that had ended return their checkpoints and run no code,
// which is called replay, and so the workflow finds its way back to where it was.
//
// # Why the order is recorded
//
// A step finds its checkpoint by its ID, the next number of a counter, which it
// takes before its first await. The loop starts tasks first in, first out, so
// the steps of one Gather always take the same IDs. But when gathered branches
// each go on to a second step, those take their IDs in the order in which the
// first ones finished. A replay has no latencies, so that order is lost, and two
// branches can get each other's results. [CounterOnly] lets you watch it happen.
//
// So each checkpoint also records its place in the order of completions. The
// workflow's code is given one checkpoint at a time, and the next only when all
// its tasks wait again. The first run and every replay go through that same
// gate, and so races, timeouts and cancellations come out as they first did.
//
// # Rules
//
// Outside its steps, a workflow must do the same thing each time it is given the
// same results. The time, random numbers, the order of a map, files and the
// network belong inside steps. A step speaks to its workflow through its result
// alone: on replay it sets no variable, as it does not run. The loop's clock may
// be read: a workflow sees the time of the last checkpoint that it was given.
//
// A step runs at least once. A crash can fall between its work and its
// checkpoint, and then it runs again. [IdempotencyKey] lets the other side tell.
package durable

// Package loop is an event loop for Go that runs things in the same order as
// Python's asyncio. It is meant to be read as well as used.
//
// # Coroutines
//
// A program that waits for three things can wait for them one by one, or give
// each a thread. An event loop is a third way: one thread, which is handed from
// job to job whenever the job that has it must wait.
//
// Such a job is a coroutine, a function that can pause. Go has no async keyword,
// so here it is a function that takes the task that it runs on:
//
//	func ping(t *loop.Task) error {
//		fmt.Println("Start ping")
//		if err := t.Await(loop.Sleep(3 * time.Second)); err != nil {
//			return err // cancelled
//		}
//		fmt.Println("End ping")
//		return nil
//	}
//
// A [Coro] is only a value. [Sleep] builds one, and nothing sleeps until it is awaited.
//
// # Await and spawn
//
// There are two ways to run a coroutine. [Task.Await] is an ordinary call: it runs
// the coroutine now, on the same task, and gives no other task a turn unless
// something inside it really has to wait. [Task.Spawn] makes a new task and puts
// it at the back of the ready queue; the caller carries on. [Gather] spawns several,
// and waits for them all.
//
// # A turn of the loop
//
// The loop has a queue of things that are ready to run, and a heap of timers.
// Each turn, it does three things:
//
//  1. If nothing is ready, it sleeps until the next timer is due.
//  2. It moves the timers that are due to the back of the queue.
//  3. It runs what is now in the queue, first in, first out. Whatever becomes
//     ready meanwhile waits for the next turn.
//
// A task runs until it pauses or ends. Nothing can interrupt it, so between two
// pauses it needs no lock. For the same reason, a task that calls time.Sleep, or
// reads a socket, stops every other: give such work to [Blocking].
//
// # Futures
//
// A paused task is in no queue. It has become the waiter of a future: an outcome
// that is not there yet, such as a timer's end or another task's. When the future
// is completed, it queues its waiters. It never runs them at once. That one rule
// explains most orders that surprise people. [Promise] is a future that you
// complete yourself, and [Lock], [Event], [Queue] and their kin are made of nothing else.
//
// So tasks start in a fixed order, that of their spawning, and finish in whatever
// order their waits end. Package durable builds on the first half of that sentence,
// and package explore shows the second.
//
// # Cancellation
//
// [Task.Cancel] stops nothing by force. It makes the task's Await return
// [ErrCancelled], and the task is trusted to clean up and return that error.
// [WaitFor] and [Group] are built on it, so a task that drops the error of an Await
// defeats them both. Always return it.
//
// # Reading the source
//
// Six files hold the whole idea. Each begins with what it adds to the toy loop
// of the course's notebook 01, which is package toy.
//
//  1. loop.go: the ready queue, and a turn
//  2. task.go: a coroutine that pauses, and is resumed
//  3. future.go: what it pauses on
//  4. sleep.go: a timer completes a future
//  5. gather.go: a future that counts
//  6. cancel.go: a future is completed early
//
// After those, each of join.go, wait.go, timeout.go, group.go, blocking.go,
// lock.go and their kin builds one more thing from the same parts. The rest is
// machinery that no reader needs, and so is every name whose comment says
// "plumbing". Lines that call hooks feed the pictures and the warnings: skip them.
package loop

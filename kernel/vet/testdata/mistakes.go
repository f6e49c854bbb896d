// A comment "want: TEXT" asks for one warning on its line, with TEXT in it.
// A comment "drops" asks DroppedAwait for the statement. Other lines get neither.
package main

import (
	"context"
	"fmt"
	"net/http"
	"time"
	clock "time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/toy"
)

const d = time.Second

func worker(n int) loop.Coro                { return nil }
func fetch(path string) loop.Async[string]  { return nil }
func unnamed() func(*loop.Task) error       { return nil }
func pair(t *loop.Task, n int) (int, error) { return n, nil }
func describe(t *loop.Task) string          { return t.Name() }
func generic[T any](a func() loop.Async[T]) {
	a() // want: give it to loop.Await
}

var later = loop.Sleep(d)

func unawaited(me *loop.Task) error {
	loop.Sleep(d)                                          // want: write me.Await(loop.Sleep(d))
	(loop.Gather(unawaited))                               // want: never awaited
	go worker(1)                                           // want: me.Spawn
	defer worker(2)                                        // want: never awaited
	fetch("/a")                                            // want: write loop.Await(me, fetch("/a"))
	unnamed()                                              // want: never awaited
	loop.Collect(fetch("/a"))                              // want: never awaited
	loop.NewQueue[int](1).Put(1)                           // want: never awaited
	loop.WaitFor(d, func(*loop.Task) error { return nil }) // want: me.Await(loop.WaitFor(...))
	unused := worker(3)                                    // want: worker(3) builds
	var alsoUnused = worker(4)                             // want: worker(4) builds
	page := fetch("/b")                                    // want: never awaited
	fmt.Println(page)
	if err := loop.Sleep(d); err != nil { // want: never awaited
		fmt.Println(err)
	}
	return nil
}

func awaited(t *loop.Task) error {
	_ = loop.Sleep(d)
	a, b, c, e := worker(1), worker(2), worker(3), worker(4)
	fmt.Println(a)
	t.Spawn(a)
	all := []loop.Coro{b}
	defer func() { _ = t.Await(c) }()
	fmt.Println(e(t))
	literal := func(*loop.Task) error { return nil }
	loop.Start(t, fetch("/a"))
	describe(t)
	return t.Await(loop.Gather(all...))
}

func cell() {
	loop.Gather(awaited) // want: give it to loop.Run
	forLaterCells := loop.Sleep(d)
	time.Sleep(d)
	loop.Run(awaited)
	loop.New().CallSoon(func() {
		time.Sleep(d) // want: in a callback
	})
	toy.NewEventLoop().PushTask(toy.NewTask("a", nil, func(self *toy.Task, yield func(*toy.Task) bool) {
		toy.Sleep(self, d) // want: yield it
		time.Sleep(d)      // want: yield(toy.Sleep(self, d))
		yield(toy.Sleep(self, d))
	}))
}

type server struct{}

func (server) Sleep(time.Duration) {}

func (s server) blocks(t *loop.Task, n int) {
	time.Sleep(2 * d)   // want: write t.Await(loop.Sleep(2 * d))
	clock.Sleep(d)      // want: holds the whole loop
	<-time.After(d)     // want: <-time.After(d) in a coroutine
	defer time.Sleep(d) // want: holds the whole loop
	func() {
		time.Sleep(d) // want: holds the whole loop
	}()
	t.Spawn(func(*loop.Task) error {
		time.Sleep(d) // want: write t.Await
		return nil
	})

	s.Sleep(d)
	go time.Sleep(d)
	go func() { time.Sleep(d) }()
	go func(t *loop.Task) { time.Sleep(d); t.Cancel() }(t)
	t.Spawn(loop.Blocking(func(context.Context) error { time.Sleep(d); return nil }))
	http.HandleFunc("/", func(http.ResponseWriter, *http.Request) { time.Sleep(d) })
	select {
	case <-time.After(d):
	default:
	}
}

func cancelLater(task *loop.Task) {
	time.Sleep(d)
	task.Cancel()
}

func drops(t *loop.Task) error {
	t.Await(loop.Sleep(d))             // drops
	awaited(t)                         // drops
	loop.Await(t, fetch("/a"))         // drops
	v, _ := loop.Await(t, fetch("/a")) // drops
	n, _ := pair(t, 1)                 // drops
	_ = t.Await(loop.Sleep(d))
	_, _ = pair(t, 1)
	_, err := pair(t, 1)
	t.Err()
	fmt.Println(t)
	return err
}

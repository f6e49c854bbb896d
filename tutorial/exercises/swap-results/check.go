// Package swapresults checks the exercise swap-results.
package swapresults

import (
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable"
	"github.com/loopbook/loopbook/tutorial/trial"
)

// Check wants search times for which a replay by step ID alone swaps the rooms.
func Check(tr *trial.Trial, searchTimes func() (paris, rome time.Duration)) {
	paris, rome := searchTimes()
	tr.Case("searches that take %v for Paris and %v for Rome", paris, rome)
	store := tr.NewStore()
	var rooms []string
	for range 2 {
		run := tr.Run(store.Workflow("tour", func(t *loop.Task) (err error) {
			rooms, err = loop.Await(t, loop.Collect(visit("Paris", paris), visit("Rome", rome)))
			return err
		}, durable.CounterOnly()))
		tr.Equal("the error", run.Err, nil)
	}
	// No wait is shorter than none.
	paris, rome = max(paris, 0), max(rome, 0)
	tr.Suspect(paris == rome, "A tie goes to the task that began to wait first, which is Paris, just as in the replay.")
	tr.Suspect(paris < rome, "Paris finishes its search first, so it takes ID 3 in the first run and in the replay alike.")
	tr.Equal("what the replay gives Paris and Rome", rooms, []string{"a room in Rome", "a room in Paris"})
}

func visit(city string, search time.Duration) loop.Async[string] {
	return func(t *loop.Task) (string, error) {
		if err := t.Await(durable.Do("search", loop.Sleep(search))); err != nil {
			return "", err
		}
		return loop.Await(t, durable.Step("book", func(*loop.Task) (string, error) { return "a room in " + city, nil }))
	}
}

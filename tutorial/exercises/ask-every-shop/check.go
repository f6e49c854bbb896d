// Package askeveryshop checks the exercise ask-every-shop.
package askeveryshop

import (
	"slices"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/trial"
)

var (
	shops  = []string{"north", "east", "south", "west", "market", "harbour", "station", "corner", "mall", "airport", "village", "online"}
	prices = []int{30, 10, 40, 20, 0, 30, 55, 5, 70, 10, 25, 60}
)

// Check wants every shop asked once and all together, the prices in the order of
// the shops, and a failure of any one reported.
func Check(tr *trial.Trial, askAll func(t *loop.Task, shops []string, price func(*loop.Task, string) (int, error)) ([]int, error)) {
	// ask also returns the prices in the order in which they came.
	ask := func(waits []time.Duration, closed string) (run trial.Outcome, got, came []int) {
		d, asked := tr.NewDiary(), shops[:len(waits)]
		price := func(t *loop.Task, shop string) (int, error) {
			i := slices.Index(asked, shop)
			if i < 0 {
				tr.Fail("`price` was asked about %q, which is not one of the shops.", shop)
			}
			if err := t.Await(d.Job(shop, waits[i], nil)); err != nil {
				return 0, err
			}
			if shop == closed {
				return 0, trial.ErrOutOfOrder
			}
			came = append(came, prices[i])
			return prices[i], nil
		}
		run = tr.Run(func(t *loop.Task) error {
			result, err := askAll(t, slices.Clone(asked), price)
			got = slices.Clone(result)
			return err
		})
		return run, got, came
	}

	uneven := [][]time.Duration{{1234567 * time.Microsecond}, {}}
	for _, waits := range slices.Concat(trial.Latencies(3), trial.Latencies(4)[:3], trial.Latencies(len(shops))[1:2], uneven) {
		tr.Case("%d shops that answer after %v", len(waits), waits)
		run, got, came := ask(waits, "")
		tr.Equal("the error", run.Err, nil)
		want := prices[:len(waits)]
		tr.Suspect(len(got) == len(want) && !slices.Equal(got, want) && slices.Equal(got, came),
			"The prices are in the order in which the shops answered. They should be in the order of `shops`.")
		tr.Equal("the prices", got, want)

		var longest, total time.Duration
		for _, wait := range waits {
			longest, total = max(longest, wait), total+wait
		}
		if run.Elapsed == total && total > longest {
			tr.Fail("It took %v, as long as asking the shops one after another. Together they take %v.", total, longest)
		}
		tr.Equal("how long it took", run.Elapsed, longest)
	}
	for _, closed := range shops[:3] {
		for _, waits := range trial.Latencies(3) {
			tr.Case("shops %v that answer after %v, with an error from %s", shops[:3], waits, closed)
			run, _, _ := ask(waits, closed)
			tr.Reported(run.Err, trial.ErrOutOfOrder)
		}
	}
}

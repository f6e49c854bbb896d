// Package stoptheleak checks the exercise stop-the-leak.
package stoptheleak

import (
	"fmt"
	"slices"
	"time"

	"github.com/loopbook/loopbook/tutorial/trial"
)

// Check wants an answer of the quickest mirror as soon as there is one. Exploring finds the leaks.
func Check(tr *trial.Trial, fastest func(mirrors []func() string) string) {
	const s = time.Second
	for _, lengths := range [][]time.Duration{{s, 2 * s}, {time.Hour, 2 * s, s}, {s, s}, {0, 0}, {0}} {
		tr.Case("mirrors that take %v", lengths)
		try(tr, fastest, lengths)
	}

	// More than a buffer of a round size would hold.
	crowd := make([]time.Duration, 120)
	for i := range crowd {
		crowd[i] = time.Duration(i+1) * s
	}
	tr.Case("%d mirrors", len(crowd))
	try(tr, fastest, crowd)
}

func try(tr *trial.Trial, fastest func([]func() string) string, lengths []time.Duration) {
	var mirrors []func() string
	var winners []string
	for i, length := range lengths {
		answer := fmt.Sprint("mirror ", i)
		mirrors = append(mirrors, func() string {
			tr.Sleep(length)
			return answer
		})
		if length == slices.Min(lengths) {
			winners = append(winners, answer)
		}
	}
	tr.Explore(func() {
		if got := fastest(slices.Clone(mirrors)); !slices.Contains(winners, got) {
			tr.Equal("the answer", got, winners[0])
		}
		tr.Equal("when `fastest` returned", tr.Elapsed(), slices.Min(lengths))
	})
}

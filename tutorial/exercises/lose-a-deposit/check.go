// Package loseadeposit checks the exercise lose-a-deposit.
package loseadeposit

import "github.com/loopbook/loopbook/tutorial/trial"

// Check wants moves after which one of the two deposits is missing.
func Check(tr *trial.Trial, bank func(), moves string) {
	tr.Equal("what it printed", tr.Play(bank, moves).Lines, []string{"balance: 10"})
}

// Package haltthekitchen checks the exercise halt-the-kitchen.
package haltthekitchen

import "github.com/loopbook/loopbook/tutorial/trial"

// Check wants moves that end in a deadlock.
func Check(tr *trial.Trial, kitchen func(), moves string) {
	if !tr.Play(kitchen, moves).Deadlock {
		tr.Fail("The program came to its end. Nobody got stuck.")
	}
}

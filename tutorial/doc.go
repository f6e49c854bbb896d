// Package tutorial gives a notebook exercises that check themselves, and
// pictures of a run.
//
// # Doing an exercise
//
// An exercise's cell ends in one of three calls:
//
//	tutorial.Check("breakfast", breakfast)           // tries your code
//	tutorial.Predict("first-guess", race, "B, A, C") // compares your guess with a real run
//	tutorial.Answer("stop-policy", "a")              // takes a choice and explains it
//
// [Hint] helps a little at a time, [Solution] shows an answer, [Starter] shows
// the cell as it first was, and [Progress] lists what is left.
//
// # Writing one
//
// [Define] takes an [Exercise]. Its check gets a [Trial], with which it runs the
// learner's code on the virtual clock and says what it expected.
//
// # Pictures
//
// Show runs a program and draws who ran when. Draw sets recorded runs side by side.
package tutorial

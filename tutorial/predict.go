package tutorial

import (
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/trial"
)

// Predict runs program on the virtual clock, and compares what it prints with
// guess: the lines in order. Case does not matter, nor do the spaces, commas,
// arrows, quotes or numbering around them. With an empty guess it runs nothing
// and gives nothing away.
func Predict(id string, program loop.Coro, guess string) {
	theWorkbook().judge(id, byPredict, []any{program}, func(e Exercise) verdict { return judgeGuess(e, program, guess) })
}

func judgeGuess(e Exercise, program loop.Coro, guess string) verdict {
	if lines, _ := readGuess(guess, e.Output); len(lines) == 0 {
		return undone("Write the %d lines that you expect between the quotes, in order, and run the cell again.", len(e.Output))
	}
	var printed []string
	if found := trial.Try(func(tr *Trial) { printed = tr.Run(program).Lines }); found.Failure != nil {
		return verdictOn(found)
	}
	guessed, unknown := readGuess(guess, printed)
	difference := trial.Compare(guessed, printed)
	if !slices.Equal(printed, e.Output) {
		return changedProgram(difference).because(report.Changed)
	}

	trap := slices.IndexFunc(e.Traps, func(t Trap) bool {
		lines, _ := readGuess(t.Guess, printed)
		return slices.Equal(lines, guessed)
	})
	var v verdict
	switch {
	case difference == nil:
		v = passed("It printed just that: %s.", quoted(strings.Join(printed, ", ")))
	// A slip of the pen is no prediction, so it does not cost the learner the surprise.
	case trap < 0 && unknown != "":
		return failed("The program never prints %s. Look at it again.", quoted(unknown)).because(report.Slip)
	case trap < 0 && len(guessed) != len(printed):
		return failed("The program prints %d lines, and your guess has %d.", len(printed), len(guessed)).because(report.Slip)
	default:
		v = failed("The program printed something else.")
		v.contrast("You guessed", "It printed", difference)
		if trap >= 0 {
			v.say("Likely cause: %s", e.Traps[trap].Why)
		}
	}
	v.guess = strings.Join(guessed, "\n")
	v.explain(e.Explanation)
	return v
}

func changedProgram(fromGuess *trial.Difference) verdict {
	v := failed("The program has been changed, so this run does not count. Undo your edits to pass the exercise.")
	if fromGuess == nil {
		v.say("Your guess is right for your version, though.")
	} else {
		v.contrast("You guessed", "Your version printed", fromGuess)
	}
	return v
}

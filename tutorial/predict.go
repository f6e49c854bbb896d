package tutorial

import (
	"slices"
	"strings"
	"unicode"

	"github.com/loopbook/loopbook/loop"
)

// Predict runs program on the virtual clock, and compares what it prints with
// guess: the lines in order, with spaces, commas or newlines between them. Case
// does not matter. With an empty guess it runs nothing and gives nothing away.
func Predict(id string, program loop.Coro, guess string) {
	theWorkbook().judge(id, byPredict, func(e Exercise) verdict { return judgeGuess(e, program, guess) })
}

func judgeGuess(e Exercise, program loop.Coro, guess string) verdict {
	if squeezed(guess) == "" {
		return undone("Write the %d lines that you expect between the quotes, in order, and run the cell again.", len(e.Output))
	}
	var printed []string
	if v := try(func(tr *Trial) { printed = tr.Run(program).Lines }); v.status != statusPassed {
		return v
	}
	guessed, unknown := readGuess(guess, printed)
	if !slices.Equal(printed, e.Output) {
		return changedProgram(guessed, printed)
	}

	trap := slices.IndexFunc(e.Traps, func(t Trap) bool { return squeezed(t.Guess) == squeezed(guess) })
	var v verdict
	switch {
	case slices.Equal(guessed, printed):
		v = passed("It printed just that: %s.", quoted(strings.Join(printed, ", ")))
	// A slip of the pen is no prediction, so it does not cost the learner the surprise.
	case trap < 0 && unknown != "":
		return failed("The program never prints %s. Look at it again, and check your spelling.", quoted(unknown))
	case trap < 0 && len(guessed) != len(printed):
		return failed("The program prints %d lines, and your guess has %d.", len(printed), len(guessed))
	default:
		v = failed("The program printed something else.")
		v.contrast("You guessed", guessed, "It printed", printed)
		if trap >= 0 {
			v.say("Likely cause: %s", e.Traps[trap].Why)
		}
	}
	v.explain(e.Explanation)
	return v
}

func changedProgram(guessed, printed []string) verdict {
	v := failed("The program has been changed, so this run does not count. Undo your edits to pass the exercise.")
	if slices.Equal(guessed, printed) {
		v.say("Your guess is right for your version, though.")
	} else {
		v.contrast("You guessed", guessed, "Your version printed", printed)
	}
	return v
}

// readGuess splits guess into lines. It goes by the lines that were printed,
// because they may hold spaces and commas themselves. Words that belong to no
// such line are kept, and the first of them is returned as unknown.
func readGuess(guess string, printed []string) (lines []string, unknown string) {
	words := guessWords(guess)
	for len(words) > 0 {
		line, length := words[0], 0
		for _, candidate := range printed {
			want := guessWords(candidate)
			if len(want) > length && len(want) <= len(words) && slices.EqualFunc(words[:len(want)], want, strings.EqualFold) {
				line, length = candidate, len(want)
			}
		}
		if length == 0 {
			if letters, ok := spelledOut(line, printed); ok {
				lines, words = append(lines, letters...), words[1:]
				continue
			}
			if unknown == "" {
				unknown = line
			}
		}
		lines, words = append(lines, line), words[max(length, 1):]
	}
	return lines, unknown
}

// spelledOut reads "ACB" as three lines, if the program prints each letter alone.
func spelledOut(word string, printed []string) (lines []string, ok bool) {
	for _, letter := range word {
		i := slices.IndexFunc(printed, func(line string) bool { return strings.EqualFold(line, string(letter)) })
		if i < 0 {
			return nil, false
		}
		lines = append(lines, printed[i])
	}
	return lines, true
}

func guessWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;→", r) })
}

func squeezed(text string) string { return strings.ToLower(strings.Join(guessWords(text), "")) }

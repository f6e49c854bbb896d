package board

import (
	"regexp"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/phrase"
)

// This file has every sentence of the page, each as a whole constant format.
func say(format string, args ...any) string { return phrase.Say(format, args...) }

// A labelSet is the words of the page that never change.
type labelSet struct {
	Language, Title, Lost                             string
	Join, Sent, Local, Waiting                        string
	NoNotebook, All, One, HideNames, ShowNames, CSV   string
	Hide, Away, Follow                                string
	Reveal, Conceal, Secret, Causes, NoCauses         string
	Help, NoHelp                                      string
	Passed, Failing, Minutes, Guessed, Hint, Solution string
}

func labels() labelSet {
	return labelSet{
		Language: phrase.Current().Tag(),
		Title:    say("Loopbook board"),
		Lost:     say("The board does not answer, so this page is out of date."),

		Join:    say("To join"),
		Sent:    say("Joining is your choice. The board is told your name, verdicts, guesses and the help that you take, but never your code."),
		Local:   say("Only this machine can join. To let a room in, start the board with `--host 0.0.0.0`."),
		Waiting: say("Exercises appear here when someone runs one."),

		NoNotebook: say("Other exercises"),
		All:        say("All notebooks"),
		One:        say("One notebook"),
		HideNames:  say("Hide names"),
		ShowNames:  say("Show names"),
		CSV:        say("Export CSV"),
		Hide:       say("Hide this learner"),
		Away:       say("away"),
		Follow:     say("Follow the room"),

		Reveal:   say("Reveal the guesses"),
		Conceal:  say("Hide the guesses"),
		Secret:   say("The guesses are hidden until the presenter reveals them."),
		Causes:   say("Commonest mistakes"),
		NoCauses: say("Nobody has failed this exercise."),

		Help:   say("Help first"),
		NoHelp: say("Nobody is stuck."),

		Passed:   say("passed"),
		Failing:  say("failing"),
		Minutes:  say("minutes stuck"),
		Guessed:  say("guessed"),
		Hint:     say("hints"),
		Solution: say("solution seen"),
	}
}

func namePlaceholder() string { return say("Your Name") }

func wrongCode() string {
	return say("That is not this room's code. Copy the whole address from the board.")
}

func wrongToken() string {
	return say("This needs the instructor's address, which `loopbook board` printed.")
}

func headcount(present, away int) string {
	if away > 0 {
		return say("%d here, %d away", present, away)
	}
	return say("%d here", present)
}

func unhide(n int) string { return say("Show hidden learners (%d)", n) }

func passedCount(passed, of, failing int) string {
	return say("%d of %d passed, %d failing", passed, of, failing)
}

func guessedCount(guessed, of int) string { return say("%d of %d guessed", guessed, of) }

func rightAtFirst(right, of int) string { return say("First guesses: %d of %d right", right, of) }

func otherGuesses() string { return say("Other guesses") }

func stillThere(n int) string { return say("%d now", n) }

func andMore(n int) string { return say("and %d more", n) }

func minutes(d time.Duration) string {
	if d < time.Minute {
		return say("<1 min")
	}
	return say("%d min", int(d.Minutes()))
}

func standing(look string, minutes int) string {
	switch {
	case look == lookPassed:
		return say("Passed.")
	case look == lookGuessed:
		return say("Guessed.")
	case look == lookOpen:
		return say("To do.")
	case minutes == 0:
		return say("Failing.")
	}
	return say("Stuck for %d min.", minutes)
}

func helpTaken(hints int, solution bool) string {
	switch {
	case hints == 0 && solution:
		return say("Solution seen.")
	case hints == 0:
		return ""
	case hints == 1 && solution:
		return say("1 hint, solution seen.")
	case hints == 1:
		return say("1 hint.")
	case solution:
		return say("%d hints, solution seen.", hints)
	}
	return say("%d hints.", hints)
}

var verb = regexp.MustCompile(`%%|%[-+#.*\d\[\]]*[a-zA-Z]`)

// causeText words a cause. Its Words and Likely are the check's own, as they stand in its source.
func causeText(c report.Cause) string {
	switch {
	case c.Likely != "":
		return phrase.Text(c.Likely)
	case c.Kind == report.Unequal && c.Words != "":
		return say("Not as wanted: %s.", phrase.Text(c.Words))
	case c.Kind == report.Refused && strings.Trim(withoutValues(c.Words), "… .:`") != "":
		return withoutValues(phrase.Text(c.Words))
	}
	switch c.Kind {
	case report.Unequal:
		return say("A result is not as wanted.")
	case report.LostError:
		return say("An error is lost.")
	case report.Panicked:
		return say("The answer panics, or raises an exception.")
	case report.Deadlocked:
		return say("The answer deadlocks.")
	case report.Raced:
		return say("The answer has a data race.")
	case report.Leaked:
		return say("The answer leaks a goroutine.")
	case report.Endless:
		return say("The answer does not end.")
	case report.WrongType:
		return say("The answer has the wrong type.")
	case report.BrokenCell:
		return say("The cell fails before its check, as by a compile error.")
	case report.Unwritten:
		return say("The answer is edited, and still calls `tutorial.ToDo()`.")
	case report.Slip:
		return say("What was typed cannot be read as a guess.")
	case report.Changed:
		return say("The program has been changed.")
	}
	return say("The check fails in another way.")
}

// withoutValues puts "…" for each verb of a format.
func withoutValues(format string) string {
	text := verb.ReplaceAllStringFunc(format, func(v string) string {
		if v == "%%" {
			return "%"
		}
		return "…"
	})
	return strings.ReplaceAll(text, "….", "…")
}

package trial

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/game"
)

// A Game is how a learner's moves ended a program.
type Game struct {
	Lines    []string // what was printed
	Deadlock bool
	Err      error // a deadlock or a panic, or what a coroutine returned
}

// Play makes the moves that a learner has copied from sched.Play, such as "1, 2, 2".
// The check fails unless they bring the program to an end. With no moves, the exercise is still to do.
func (tr *Trial) Play(program func(), moves string) Game {
	tr.needScheduler()
	return tr.play(game.OfGoroutines(func(*sim.G) { program() }, nil), moves)
}

// PlayLoop is [Trial.Play] for the moves of tutorial.Play.
func (tr *Trial) PlayLoop(program loop.Coro, moves string) Game {
	return tr.play(game.OfLoop(program), moves)
}

// movesPattern allows for a label and brackets that were copied along.
var movesPattern = regexp.MustCompile(`^(?:[^\d:]*:)?[\s(\[]*(\d{1,9}(?:[\s,;]+\d{1,9})*)[\s,.)\]]*$`)

func (tr *Trial) play(g game.Game, text string) Game {
	if strings.TrimSpace(text) == "" {
		tr.end(Failure{Problem: phrase.Text("Play the game, copy your moves to between the quotes, and run the cell again."), Unanswered: true})
	}
	numbers := movesPattern.FindStringSubmatch(strings.Join(strings.Fields(text), " "))
	if numbers == nil {
		tr.Fail("The moves must be numbers with commas between them, such as `1, 2, 2`. The game lists yours at its foot.")
	}
	var moves []int
	for word := range strings.FieldsFuncSeq(numbers[1], func(r rune) bool { return r < '0' || r > '9' }) {
		number, _ := strconv.Atoi(word) // it has few digits
		moves = append(moves, number)
	}
	result, err := g.Result(moves)
	if err != nil {
		tr.Fail("These moves cannot be played: %v.", err)
	}
	if !result.Over {
		tr.Fail("After these moves the game is not over. Play on to its end, and copy them all.")
	}
	return Game{Lines: result.Lines, Deadlock: result.Deadlock, Err: result.Err}
}

package game

import (
	"errors"
	"fmt"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

var (
	errTooLong = errors.New("the run is too long to record")
	errEndless = errors.New("the program ran for long, and did not come to a choice or an end")
)

func sayUnplayable(err error) string { return fmt.Sprintf("This cannot be played: %v.", err) }

func sayNoSuchMove(place, number, choices int) string {
	switch choices {
	case 0:
		return fmt.Sprintf("move %d comes after the end of the program", place)
	case 1:
		return fmt.Sprintf("move %d is %d, but the only choice there is 1", place, number)
	}
	return fmt.Sprintf("move %d is %d, but the choices there are 1 to %d", place, number, choices)
}

func sayUnsteady() string {
	return "The same moves gave different runs, so do not trust this game. The program is run many times, and must make its state afresh each time."
}

func sayCallEnds(task, call string) string {
	const width = 40
	if call = phrase.Clip(phrase.OneLine(call), width); task == call {
		return fmt.Sprintf("End %s", call)
	}
	return fmt.Sprintf("End %s's %s", task, call)
}

func sayTimerFirst(length time.Duration) string {
	return fmt.Sprintf("Let the timer of %s run out", story.Time(length))
}

// sayOperation labels the move in which a goroutine, or the clock, does op.
func sayOperation(name string, op sim.Op, writes bool) string {
	switch op {
	case sim.Fire:
		return "Let time pass, up to the next timer"
	case sim.Access:
		if writes {
			return fmt.Sprintf("Let %s write", name)
		}
		return fmt.Sprintf("Let %s read", name)
	case sim.Send:
		return fmt.Sprintf("Let %s send", name)
	case sim.Receive:
		return fmt.Sprintf("Let %s receive", name)
	case sim.Select:
		return fmt.Sprintf("Let %s select", name)
	case sim.Lock:
		return fmt.Sprintf("Let %s lock", name)
	case sim.Unlock:
		return fmt.Sprintf("Let %s unlock", name)
	case sim.Wait:
		return fmt.Sprintf("Let %s wait", name)
	case sim.Print:
		return fmt.Sprintf("Let %s print", name)
	case sim.Exit:
		return fmt.Sprintf("Let %s end the program", name)
	default:
		return fmt.Sprintf("Let %s go on", name)
	}
}

// sayOutcome labels the move that gives a choice its outcome i.
func sayOutcome(name string, what sim.Choice, i int) string {
	switch what.Kind {
	case sim.WhichCase:
		return fmt.Sprintf("Let %s take case %d", name, what.Among[i]+1)
	case sim.WhichKey:
		return fmt.Sprintf("Give %s key %d of those that are left", name, i+1)
	case sim.WhichTimer:
		return fmt.Sprintf("Fire timer %d of those that are due", i+1)
	default:
		return fmt.Sprintf("Give %s the random outcome %d", name, i)
	}
}

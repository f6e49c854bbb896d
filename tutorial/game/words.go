package game

import (
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

var (
	errTooLong = phrase.New("the run is too long to record")
	errEndless = phrase.New("the program ran for long, and did not come to a choice or an end")
)

func sayUnplayable(err error) string {
	return phrase.Say("This cannot be played: %v.", phrase.Shown(err.Error()))
}

func sayNoSuchMove(place, number, choices int) string {
	switch choices {
	case 0:
		return phrase.Say("move %d comes after the end of the program", place)
	case 1:
		return phrase.Say("move %d is %d, but the only choice there is 1", place, number)
	}
	return phrase.Say("move %d is %d, but the choices there are 1 to %d", place, number, choices)
}

func sayUnsteady() string {
	return phrase.Text("The same moves gave different runs, so do not trust this game. The program is run many times, and must make its state afresh each time.")
}

func sayCallEnds(task, call string) string {
	const width = 40
	if call = phrase.Clip(phrase.OneLine(call), width); task == call {
		return phrase.Say("End %s", call)
	}
	return phrase.Say("End %s's %s", task, call)
}

func sayTimerFirst(length time.Duration) string {
	return phrase.Say("Let the timer of %s run out", story.Time(length))
}

// sayOperation labels the move in which a goroutine, or the clock, does op.
func sayOperation(name string, op sim.Op, writes bool) string {
	switch op {
	case sim.Fire:
		return phrase.Text("Let time pass, up to the next timer")
	case sim.Access:
		if writes {
			return phrase.Say("Let %s write", name)
		}
		return phrase.Say("Let %s read", name)
	case sim.Send:
		return phrase.Say("Let %s send", name)
	case sim.Receive:
		return phrase.Say("Let %s receive", name)
	case sim.Select:
		return phrase.Say("Let %s select", name)
	case sim.Lock:
		return phrase.Say("Let %s lock", name)
	case sim.Unlock:
		return phrase.Say("Let %s unlock", name)
	case sim.Wait:
		return phrase.Say("Let %s wait", name)
	case sim.Print:
		return phrase.Say("Let %s print", name)
	case sim.Exit:
		return phrase.Say("Let %s end the program", name)
	default:
		return phrase.Say("Let %s go on", name)
	}
}

// sayOutcome labels the move that gives a choice its outcome i.
func sayOutcome(name string, what sim.Choice, i int) string {
	switch what.Kind {
	case sim.WhichCase:
		return phrase.Say("Let %s take case %d", name, what.Among[i]+1)
	case sim.WhichKey:
		return phrase.Say("Give %s key %d of those that are left", name, i+1)
	case sim.WhichTimer:
		return phrase.Say("Fire timer %d of those that are due", i+1)
	default:
		return phrase.Say("Give %s the random outcome %d", name, i)
	}
}

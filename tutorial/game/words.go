package game

import (
	"errors"
	"fmt"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

var errTooLong = errors.New("the run is too long to record")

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

package tutorial

import (
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/game"
)

// Play lets you choose which explore.IO call of a program ends next, by clicking.
// The game opens after the given moves, each the number of a choice. Where there
// is nothing to click, as in a console, those are how it is played.
//
// The program runs many times, so it must make its state afresh each time.
func Play(main loop.Coro, moves ...int) {
	if main == nil {
		panic(phrase.Sprintf("tutorial: Play needs a coroutine, and got nil"))
	}
	game.OfLoop(main).Show(moves)
}

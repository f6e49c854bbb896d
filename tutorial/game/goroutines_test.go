package game

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/tutorial/internal/page"
	"github.com/loopbook/loopbook/tutorial/internal/story"
	"github.com/loopbook/loopbook/tutorial/internal/storytest"
)

var seeds = flag.Uint64("seeds", 6, "how many random programs to play")

func ofProgram(main func(*sim.G)) Game {
	return OfGoroutines(main, func(moves string) string { return "play " + moves })
}

// view is what a player sees of a position. The order of the shared things means nothing.
func view(s *story.Standing) string {
	return fmt.Sprint(s.Actors, slices.Sorted(slices.Values(s.Panels.Shared)), s.Panels.Output, s.Ending)
}

// A page has one position for all the ways of getting there, and a check runs the moves themselves.
func TestAPageShowsWhatItsMovesReallyDo(t *testing.T) {
	merged := 0
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(seed, 7))
		script := storytest.NewScript(r, 2)
		g := ofProgram(script.Main(map[*storytest.Op]storytest.Return{}))
		board, err := g.survey(nil)
		if err != nil || board.Caveat != "" {
			t.Fatalf("seed %d: %v, %+v", seed, err, board)
		}
		reachedBy := map[int]string{}
		for range 10 {
			real, _ := g.start()
			var moves []int
			for at := board.Positions[0]; len(at.Moves) > 0; {
				i := r.IntN(len(at.Moves))
				shown, since := at.Moves[i], len(real.events)
				if shown.To == page.Unknown {
					break
				}
				real, _ = real.moves[i].make()
				at, moves = board.Positions[shown.To], append(moves, i+1)
				truth := story.Stand(real.events, since)
				if view(at.Standing) != view(truth) || len(at.Moves) != len(real.moves) || !slices.Equal(shown.Said, truth.Said) {
					t.Fatalf("seed %d, after %v: the page has\n%q %s\nand the run\n%q %s", seed, moves, shown.Said, view(at.Standing), truth.Said, view(truth))
				}
				if !doesAsLabelled(shown) {
					t.Fatalf("seed %d, after %v: %q brings about %q", seed, moves, shown.Label, shown.Said)
				}
				if earlier := reachedBy[shown.To]; earlier != "" && earlier != fmt.Sprint(moves) {
					merged++
				}
				reachedBy[shown.To] = fmt.Sprint(moves)
			}
		}
	}
	if merged == 0 {
		t.Error("no position was reached in two ways")
	}
}

func doesAsLabelled(m page.Move) bool {
	words := strings.Fields(m.Label)
	name, verb := words[1], words[2]
	if len(m.Said) == 0 {
		return verb == "select" // which leads to the choice of a case
	}
	deeds := map[string][]string{
		"send": {"It sends", "It waits for room", "It waits for a receiver"}, "receive": {"It receives", "It finds", "It waits for a value"},
		"select": {"Its select", "No case", "It waits"}, "take": {"Its select takes case " + words[len(words)-1]},
		"lock": {"It locks", "It waits"}, "unlock": {"It unlocks"}, "read": {"It reads"}, "write": {"It writes"}, "print": {"It prints"},
		"end": {"It finishes"}, "go": {"It closes", "It waits for Sleep"},
	}
	return name == "time" && strings.HasPrefix(m.Said[0], "The clock moves on") ||
		slices.ContainsFunc(deeds[verb], func(deed string) bool { return strings.HasPrefix(m.Said[0], name+" runs. "+deed) })
}

func TestAProgramThatOffersNoChoiceAndNeverEnds(t *testing.T) {
	_, err := ofProgram(func(g *sim.G) {
		for {
			g.Work(100, nil)
		}
	}).Result(nil)
	if err != errEndless {
		t.Errorf("got %v", err)
	}
}

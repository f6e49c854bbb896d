package game

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/explore"
	"github.com/loopbook/loopbook/tutorial/internal/page"
)

// randomProgram prints, as each of its waits ends, the label of the move that must have ended it.
func randomProgram(r *rand.Rand) (main loop.Coro, waits int) {
	var tasks []loop.Coro
	for i := range 2 + r.IntN(2) {
		name := fmt.Sprint("task", i)
		var steps []loop.Coro
		var labels []string
		for j := range 1 + r.IntN(2) {
			call := fmt.Sprint("call", j)
			step, label := explore.IO(call), sayCallEnds(name, call)
			if i == 0 && r.IntN(2) == 0 {
				d := time.Duration(1+r.IntN(30)) * time.Millisecond
				step, label = loop.Sleep(d), sayTimerFirst(d)
			}
			steps, labels, waits = append(steps, step), append(labels, label), waits+1
		}
		tasks = append(tasks, loop.Named(name, func(t *loop.Task) error {
			for j, step := range steps {
				if err := t.Await(step); err != nil {
					return err
				}
				fmt.Println(labels[j])
			}
			return nil
		}))
	}
	return loop.Gather(tasks...), waits
}

func TestEachMoveEndsWhatItsLabelSays(t *testing.T) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 0))
		main, waits := randomProgram(r)
		g := OfLoop(main)
		board, err := g.survey(nil)
		if err != nil || board.Caveat != "" {
			t.Fatalf("seed %d: %v, %+v", seed, err, board)
		}
		var moves []int
		var labels []string
		for at := board.Positions[0]; len(at.Moves) > 0; {
			i := r.IntN(len(at.Moves))
			moves, labels, at = append(moves, i+1), append(labels, at.Moves[i].Label), board.Positions[at.Moves[i].To]
		}
		if result, err := g.Result(moves); err != nil || !result.Over || len(moves) != waits || !slices.Equal(result.Lines, labels) {
			t.Errorf("seed %d: the moves %q gave %+v, %v", seed, labels, result, err)
		}
	}
}

func bank(t *loop.Task) error {
	balance := 0
	deposit := func(t *loop.Task) error {
		if err := t.Await(explore.IO("arrive")); err != nil {
			return err
		}
		seen := balance
		err := t.Await(explore.IO("write"))
		balance = seen + 10
		return err
	}
	err := t.Await(loop.Gather(loop.Named("Ann", deposit), loop.Named("</script>", deposit)))
	if balance != 20 {
		return fmt.Errorf("the balance is %d", balance)
	}
	return err
}

func TestTheTextForm(t *testing.T) {
	for _, test := range []struct {
		moves []int
		want  []string
	}{
		{nil, []string{"Ann waits for arrive, at loop_test.go:", "2) End </script>'s arrive", "tutorial.Play(bank, 1)"}},
		{[]int{1}, []string{"Your moves: 1\n", "It waits for write.", "tutorial.Play(bank, 1, 1)"}},
		{[]int{1, 1, 1, 1}, []string{"Ann has finished", "with “the balance is 10”"}},
		{[]int{1, 2, 1, 1}, []string{"The run ends at"}},
	} {
		board, err := OfLoop(bank).survey(test.moves)
		if err != nil {
			t.Fatal(err)
		}
		output := page.Play(board)
		for _, want := range test.want {
			if text := output["text/plain"].(string); !strings.Contains(text, want) {
				t.Errorf("after %v there is no %q in\n%s", test.moves, want, text)
			}
		}
		if markup := fmt.Sprint(output["text/html"], output["application/javascript"]); strings.Contains(markup, "</script>") {
			t.Error("a task's name became markup")
		}
	}
}

func TestAMoveThatCannotBeMade(t *testing.T) {
	for want, moves := range map[string][]int{
		"move 2 is 3, but the choices there are 1 to 2": {1, 3},
		"move 1 is 0":                {0},
		"move 5 comes after the end": {1, 1, 1, 1, 1},
	} {
		if _, err := OfLoop(bank).Result(moves); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, not %q", moves, err, want)
		}
	}
}

func TestAProgramThatKeepsItsStateIsNotTrusted(t *testing.T) {
	runs := 0
	board, err := OfLoop(func(t *loop.Task) error {
		err := t.Await(explore.IO("count"))
		runs++
		fmt.Println(runs)
		return err
	}).survey(nil)
	if err != nil || board.Caveat == "" {
		t.Errorf("got %+v, %v", board, err)
	}
}

func TestALargeGameGoesOnFromItsEdge(t *testing.T) {
	defer func(usual int) { maxEvents = usual }(maxEvents)
	maxEvents = 10_000
	g := OfLoop(loop.Gather(slices.Repeat([]loop.Coro{explore.IO("call")}, 70)...))
	moves := []int{70, 69, 1}
	board, err := g.survey(moves)
	if err != nil {
		t.Fatal(err)
	}
	at := board.Positions[0]
	for _, number := range append(moves, 5) {
		at = board.Positions[at.Moves[number-1].To]
	}
	if last := board.Positions[len(board.Positions)-1]; len(at.Moves) != 66 || last.Moves[0].To != page.Unknown {
		t.Errorf("after four moves %d are left, and the last position leads to %d", len(at.Moves), last.Moves[0].To)
	}
}

package game

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/tutorial/display"
	"github.com/loopbook/loopbook/tutorial/internal/page"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

// How much is worked out in advance. Events stand for time and memory.
const maxMoves = 2000

var maxEvents = 150_000 // tests lower it

// Show shows the game as it stands after some moves, which are numbered from 1.
func (g Game) Show(moves []int) {
	board, err := g.survey(moves)
	if err != nil {
		display.Text(sayUnplayable(err))
		return
	}
	display.Show(page.Play(board))
}

// A surveyor finds positions, those nearest to the player's first.
type surveyor struct {
	board     *page.Board
	positions []*position
	known     map[uint64]int

	moves, events int
	checkedAnEnd  bool
}

func (g Game) survey(moves []int) (*page.Board, error) {
	defer g.route()()
	path, err := g.follow(moves)
	if err != nil {
		return nil, err
	}
	s := &surveyor{board: &page.Board{Made: moves, Call: g.call(page.MovesHere)}, known: map[uint64]int{}}
	opening := story.Stand(path[0].events, 0)
	s.board.Opening = opening.Said
	places := []int{s.add(path[0], opening)}
	for i, number := range moves {
		places = append(places, s.link(places[i], number-1, path[i+1]))
	}
	// What lies ahead comes first, and then what Undo leads to.
	for _, place := range slices.Backward(places) {
		s.spread(place)
	}
	return s.board, nil
}

// spread works out moves breadth first, while there is room.
func (s *surveyor) spread(from int) {
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		for i, m := range s.positions[queue[0]].moves {
			if s.moves >= maxMoves || s.events >= maxEvents {
				return
			}
			if s.board.Positions[queue[0]].Moves[i].To != page.Unknown {
				continue
			}
			next, err := m.make()
			if err != nil { // the player who makes this move is told why
				s.moves = maxMoves
				return
			}
			s.checkEnd(m, next)
			before := len(s.positions)
			if to := s.link(queue[0], i, next); to >= before {
				queue = append(queue, to)
			}
		}
	}
}

// checkEnd makes the first move that ends the game again. No later run repeats that part.
func (s *surveyor) checkEnd(m move, end *position) {
	if len(end.moves) > 0 || s.checkedAnEnd {
		return
	}
	s.checkedAnEnd = true
	if again, err := m.make(); err != nil || !end.repeats(again) || (end.err == nil) != (again.err == nil) {
		s.board.Caveat = sayUnsteady()
	}
}

// link enters a move, and returns the place of the position that it leads to.
func (s *surveyor) link(from, move int, next *position) int {
	s.moves, s.events = s.moves+1, s.events+len(next.events)
	if !s.positions[from].repeats(next) {
		s.board.Caveat = sayUnsteady()
	}
	standing := story.Stand(next.events, len(s.positions[from].events))
	to := s.add(next, standing)
	m := &s.board.Positions[from].Moves[move]
	m.To, m.Said = to, standing.Said
	return to
}

func (s *surveyor) add(p *position, standing *story.Standing) int {
	key := p.fullKey()
	if place, known := s.known[key]; known && p.key != 0 {
		return place
	}
	shown := page.Position{Standing: standing}
	for _, m := range p.moves {
		name := ""
		if i := slices.IndexFunc(standing.Actors, func(a story.Actor) bool { return a.ID == m.task }); i >= 0 {
			name = standing.Actors[i].Name
		}
		shown.Moves = append(shown.Moves, page.Move{Task: m.task, Label: m.label(name), To: page.Unknown})
	}
	s.known[key] = len(s.positions)
	s.positions, s.board.Positions = append(s.positions, p), append(s.board.Positions, shown)
	return len(s.positions) - 1
}

// fullKey adds what the player can see and the program cannot: its output, its first
// race, and the order in which tasks, timers and nameless objects got their numbers.
func (p *position) fullKey() uint64 {
	var printed, spawned, timers, race []byte
	met, objects := map[int]bool{0: true}, map[string][]byte{}
	for i := range p.events {
		e := &p.events[i]
		for _, w := range append([]trace.Wait{{Object: e.Object}, e.Wait}, e.Wait.Cases...) {
			if o := w.Object; !met[o.ID] {
				name, _, _ := strings.Cut(o.Name, " #")
				met[o.ID], objects[name] = true, fmt.Appendln(objects[name], o.Name, e.Task, e.Pos.Line)
			}
		}
		switch e.Kind {
		case trace.TimerSet:
			timers = fmt.Appendln(timers, e.Length, e.Task, e.Cause.Task)
		case trace.Raced:
			race = fmt.Appendln(race, e.Task, e.Accesses[0].Task.ID, e.Accesses[0].Name)
		case trace.Printed:
			printed = fmt.Appendln(printed, e.Text)
		case trace.TaskSpawned:
			spawned = fmt.Appendln(spawned, e.Task, e.Cause.Task)
		default:
		}
	}
	maps.DeleteFunc(objects, func(_ string, users []byte) bool { return bytes.Count(users, []byte("\n")) == 1 })
	sum := fnv.New64a()
	_, _ = fmt.Fprintf(sum, "%d %s %s %s %s %s", p.key, spawned, printed, timers, race, objects) // a hash cannot fail
	return sum.Sum64()
}

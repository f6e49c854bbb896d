package page

import (
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/tutorial/display"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

// A Board is a game, as far as it has been worked out.
type Board struct {
	Positions []Position // the first is the start
	Opening   []string   // what happens before it
	Made      []int      // the moves that have been made, each numbered from 1
	Call      string     // the line that opens the game, with MovesHere in it
	Caveat    string
}

// A Position is how a run stands, and what can happen next.
type Position struct {
	*story.Standing
	Moves []Move
}

// A Move leads from one position to another.
type Move struct {
	Task  int // on whose card it stands, or 0
	Label string
	To    int
	Said  []string // what it brings about
}

// Unknown is the To of a move that has not been worked out.
const Unknown = -1

// MovesHere stands for the moves in a board's Call.
const MovesHere = "MOVES"

// maxCards is how many tasks are shown that have no move.
const maxCards = 12

//go:embed play.js
var playSource string

// Play returns the output of a game. Without scripts it is text.
func Play(b *Board) display.Bundle {
	text := b.text()
	return display.Bundle{
		"application/javascript": b.script(),
		"text/html":              fmt.Sprintf(`<div class="tex2jax_ignore mathjax_ignore"><pre>%s</pre>%s</div>`, html.EscapeString(text), playLabelsFor(false).Untrusted),
		"text/plain":             text,
	}
}

// cards returns the actors that there is room for, and how many are left out.
func (p Position) cards() (shown []story.Actor, hidden int) {
	for i, a := range p.Actors {
		if i < maxCards || slices.ContainsFunc(p.Moves, func(m Move) bool { return m.Task == a.ID }) {
			shown = append(shown, a)
		}
	}
	return shown, len(p.Actors) - len(shown)
}

func (b *Board) text() string {
	at, said := b.Positions[0], b.Opening
	var made []string
	for _, number := range b.Made {
		m := at.Moves[number-1]
		at, said, made = b.Positions[m.To], m.Said, append(made, strconv.Itoa(number))
	}
	lines := slices.Concat([]string{b.Caveat, playHeading(at.Goroutines, made)}, said)
	cards, hidden := at.cards()
	for _, a := range cards {
		lines = append(lines, "  "+sayStands(a))
	}
	lines = append(lines, sayMoreCards(hidden))
	for _, item := range at.Panels.Shared {
		lines = append(lines, "  "+item)
	}
	if len(at.Panels.Output) > 0 {
		lines = append(lines, labelsFor(false).Output+": "+strings.Join(at.Panels.Output, " | "))
	}
	for i, m := range at.Moves {
		lines = append(lines, fmt.Sprintf("%d) %s", i+1, m.Label))
	}
	if lines = append(lines, at.Ending); len(at.Moves) > 0 {
		lines = append(lines, sayHowToMove(strings.Replace(b.Call, MovesHere, strings.Join(append(made, "1"), ", "), 1)))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n") + "\n"
}

// What play.js is given. Positions repeat their texts, so each is an index of Texts.
type (
	boardData struct {
		Labels    playLabelSet   `json:"labels"`
		Texts     []string       `json:"texts"`
		Positions []positionData `json:"positions"`
		Listings  map[int][]int  `json:"listings"` // for each task, the lines at which it ever stands
		Opening   []int          `json:"opening"`
		Made      []int          `json:"made"`
		Call      []string       `json:"call"` // before the moves, and after
		Caveat    string         `json:"caveat"`
	}
	positionData struct {
		Cards  [][5]int   `json:"cards"` // task, name, status, state, line
		More   int        `json:"more,omitempty"`
		Shared []int      `json:"shared,omitempty"`
		Output []int      `json:"output,omitempty"`
		Moves  []moveData `json:"moves,omitempty"`
		Ending int        `json:"ending,omitempty"`
		Bad    bool       `json:"bad,omitempty"`
	}
	moveData struct {
		Task  int   `json:"task"`
		Label int   `json:"label"`
		To    int   `json:"to"`
		Said  []int `json:"said,omitempty"`
	}
)

func (b *Board) script() string {
	var texts textTable
	texts.index("") // so that 0 means none
	data := boardData{
		Labels: playLabelsFor(b.Positions[0].Goroutines), Listings: map[int][]int{}, Opening: texts.indexes(b.Opening),
		Made: b.Made, Call: strings.SplitN(b.Call, MovesHere, 2), Caveat: b.Caveat,
	}
	stops := map[int][]host.Position{}
	for _, p := range b.Positions {
		cards, hidden := p.cards()
		shown := positionData{
			More: texts.index(sayMoreCards(hidden)), Shared: texts.indexes(p.Panels.Shared), Output: texts.indexes(p.Panels.Output),
			Ending: texts.index(p.Ending), Bad: p.Bad,
		}
		for _, a := range cards {
			shown.Cards = append(shown.Cards, [5]int{a.ID, texts.index(a.Name), texts.index(a.Status), int(a.State), texts.index(listed(a.At))})
			if a.At.Line != 0 && !slices.ContainsFunc(stops[a.ID], func(at host.Position) bool { return listed(at) == listed(a.At) }) {
				stops[a.ID] = append(stops[a.ID], a.At)
			}
		}
		for _, m := range p.Moves {
			shown.Moves = append(shown.Moves, moveData{m.Task, texts.index(m.Label), m.To, texts.indexes(m.Said)})
		}
		data.Positions = append(data.Positions, shown)
	}
	for _, task := range slices.Sorted(maps.Keys(stops)) {
		slices.SortFunc(stops[task], func(a, b host.Position) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
		for _, at := range stops[task] {
			data.Listings[task] = append(data.Listings[task], texts.index(listed(at)))
		}
	}
	data.Texts = texts.texts
	return invocation(minified(playSource), data)
}

// listed is a line of a card's listing.
func listed(at host.Position) string {
	if at.Line == 0 {
		return ""
	}
	if at.Source == "" {
		return fmt.Sprintf("%s:%d", path.Base(at.File), at.Line)
	}
	return fmt.Sprintf("%2d  %s", at.Line, at.Source)
}

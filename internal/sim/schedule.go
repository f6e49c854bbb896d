package sim

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/internal/host"
)

// A Schedule is where a run departs from the usual one. See [Run.Usual].
type Schedule struct {
	Moves   []Move
	Seed    uint64
	Lingers bool
}

// A Move is a choice that was made when goroutine G had reached Tick.
type Move struct {
	G, Tick int
	To      int  // who runs next
	IsValue bool // To is instead the outcome of a [Choice]
}

// String writes "2.5>3" for a switch from goroutine 2 to 3, and "2.5=1" for a choice.
func (s Schedule) String() string {
	var words []string
	for _, m := range s.Moves {
		sign := '>'
		if m.IsValue {
			sign = '='
		}
		words = append(words, fmt.Sprintf("%d.%d%c%d", m.G, m.Tick, sign, m.To))
	}
	if s.Seed != 0 {
		words = append(words, fmt.Sprint("seed:", s.Seed))
	}
	if s.Lingers {
		words = append(words, "linger")
	}
	if words == nil {
		return "usual"
	}
	return strings.Join(words, " ")
}

// ParseSchedule undoes [Schedule.String].
func ParseSchedule(text string) (s Schedule, err error) {
	for word := range strings.FieldsSeq(text) {
		seed, isSeed := strings.CutPrefix(word, "seed:")
		switch {
		case word == "usual":
		case word == "linger":
			s.Lingers = true
		case isSeed:
			s.Seed, err = strconv.ParseUint(seed, 10, 64)
		default:
			m := Move{IsValue: strings.Contains(word, "=")}
			_, err = fmt.Sscanf(strings.Replace(word, "=", ">", 1)+"\n", "%d.%d>%d\n", &m.G, &m.Tick, &m.To)
			s.Moves = append(s.Moves, m)
		}
		if err != nil {
			return Schedule{}, fmt.Errorf("%q is no part of a schedule: copy the whole of it from a report", word)
		}
	}
	return s, nil
}

// A Replayer is the strategy that follows a schedule. It passes over a move that does not fit.
type Replayer struct {
	moves map[[2]int]Move
	made  int
}

// Replay returns the Config that repeats a run.
func Replay(s Schedule) (Config, *Replayer) {
	p := &Replayer{moves: map[[2]int]Move{}}
	for _, m := range s.Moves {
		p.moves[[2]int{m.G, m.Tick}] = m
	}
	return Config{Strategy: p, Seed: s.Seed, Lingers: s.Lingers, EarlyTimers: true}, p
}

// Fitted reports whether every move was made.
func (p *Replayer) Fitted() bool { return p.made == len(p.moves) }

// Next implements [Strategy].
func (p *Replayer) Next(r *Run) *G {
	if m, found := p.moves[[2]int{r.last.ID, r.last.Tick}]; found && !m.IsValue {
		for _, g := range r.Enabled() {
			if g.ID == m.To {
				p.made++
				return g
			}
		}
	}
	return r.Usual()
}

// Choose implements [Strategy].
func (p *Replayer) Choose(g *G, _ Choice, n int) int {
	if m, found := p.moves[[2]int{g.ID, g.Tick}]; found && m.IsValue && m.To >= 0 && m.To < n {
		p.made++
		return m.To
	}
	return 0
}

// Preempts implements [Strategy].
func (p *Replayer) Preempts(g *G, _ *host.Position) bool {
	if g == nil {
		return false
	}
	_, found := p.moves[[2]int{g.ID, g.Tick}]
	return found
}

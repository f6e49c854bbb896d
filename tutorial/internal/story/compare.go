package story

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// A point is something that two runs can differ in: a line, a note or a turn. The
// zero point stands for what one run lacks.
type point struct {
	beat  *beat
	mark  *Mark  // nil for a turn
	name  string // of a turn's task
	who   string // what that task is matched by
	exact bool   // its time is
}

func (p point) simultaneous(other point) bool {
	return p.beat.Start == other.beat.Start || (!p.exact || !other.exact) && near(p.beat.Start, other.beat.Start)
}

// text is that of a mark, or of the error in which a turn ends.
func (p point) text() string {
	switch {
	case p.mark != nil:
		return p.mark.whole
	case p.beat != nil && p.beat.Outcome == Failed:
		return errorText(p.beat.last.Err)
	}
	return ""
}

func errorText(err error) string {
	const whole = 1000
	if err == nil {
		return ""
	}
	return phrase.Error(err, whole)
}

// compare marks where each later run first parts from the first. The first is
// marked where it parts from the second.
func compare(runs []*run) {
	for i := len(runs) - 1; i > 0; i-- {
		ours, theirs := firstDifference(runs[0], runs[i])
		theirs.applyTo(runs[i])
		if i == 1 {
			ours.applyTo(runs[0])
		}
	}
}

// A difference is one run's side of a comparison.
type difference struct {
	at      point
	verdict string
}

func (d difference) applyTo(r *run) {
	if r.verdict = d.verdict; d.at.beat != nil {
		d.at.beat.Differs = true
	}
	if d.at.mark != nil {
		d.at.mark.Differs = true
	}
}

// firstDifference looks first at what the runs say, then at when they say it,
// then at how they wait, and last at who runs when and to what end.
func firstDifference(a, b *run) (difference, difference) {
	partial := a.partial || b.partial || !a.ending.over || !b.ending.over
	// On the real clock, the number of turns that only yield is a matter of speed.
	turns := func(r *run) []point { return r.turns(a.exact && b.exact, a, b) }
	// Two languages never word an error alike.
	oneLanguage := a.asyncio == b.asyncio
	sameEnd := func(x, y point) bool { return sameTurn(x, y) && (!oneLanguage || x.text() == y.text()) }
	tests := []struct {
		points    func(*run) []point
		same      func(x, y point) bool
		word      func(r *run, p, other point) string
		sameLines bool // that much is known by now
	}{
		{(*run).marks, sameMark, (*run).sayOtherMark, false},
		{(*run).marks, point.simultaneous, (*run).sayOtherTime, false},
		{(*run).firstWait, func(x, y point) bool { return x.beat.Kind == y.beat.Kind }, (*run).sayOtherWaiting, !partial},
		{turns, sameEnd, (*run).sayOtherTurn, !partial},
	}
	for _, test := range tests {
		x, y := test.points(a), test.points(b)
		i := 0
		for i < min(len(x), len(y)) && test.same(x[i], y[i]) {
			i++
		}
		if i == min(len(x), len(y)) && (len(x) == len(y) || partial) {
			continue
		}
		x, y = append(x, point{}), append(y, point{})
		ours, theirs := difference{x[i], test.word(a, x[i], y[i])}, difference{y[i], test.word(b, y[i], x[i])}
		if test.sameLines {
			ours.verdict, theirs.verdict = sameOutput()+" "+ours.verdict, sameOutput()+" "+theirs.verdict
		}
		return ours, theirs
	}
	same := difference{verdict: sayNoDifference(partial, sameError(a.ending.err, b.ending.err, oneLanguage))}
	return same, same
}

func sameMark(x, y point) bool { return x.mark.Kind == y.mark.Kind && x.mark.whole == y.mark.whole }

func sameTurn(x, y point) bool {
	return x.who == y.who && x.simultaneous(y) &&
		x.beat.Outcome == y.beat.Outcome && (x.beat.Blocked > 0) == (y.beat.Blocked > 0)
}

// sameError takes any two deadlocks for the same, because their texts name lines.
func sameError(a, b error, oneLanguage bool) bool {
	if !oneLanguage {
		differs := func(kind error) bool { return errors.Is(a, kind) != errors.Is(b, kind) }
		return !slices.ContainsFunc([]error{nil, loop.ErrDeadlock, loop.ErrCancelled, loop.ErrInterrupted}, differs)
	}
	return errorText(a) == errorText(b) || errors.Is(a, loop.ErrDeadlock) && errors.Is(b, loop.ErrDeadlock)
}

// marks lists the printed lines and the notes.
func (r *run) marks() (points []point) {
	for _, b := range r.beats {
		for i, m := range b.Marks {
			if m.Kind == Printed || m.IsNote() {
				points = append(points, point{beat: b, mark: &b.Marks[i], exact: r.exact})
			}
		}
	}
	// A goroutine's lines have a beat of their own, after that of the turn which they interrupt.
	slices.SortStableFunc(points, func(x, y point) int { return x.mark.event - y.mark.event })
	return points
}

// firstWait is the first stretch in which the loop lets time pass, if there is one.
func (r *run) firstWait() []point {
	for _, b := range r.beats {
		if b.Kind == Idle || b.Kind == Polling {
			return []point{{beat: b}}
		}
	}
	return nil
}

// turns lists those of r, which is one of two runs. Tasks are matched by name. Across
// languages, those whose names the other run lacks are matched by their order of creation.
func (r *run) turns(withYields bool, first, second *run) (points []point) {
	bearers := map[string]int{}
	for _, name := range slices.AppendSeq(slices.Collect(maps.Values(first.tasks)), maps.Values(second.tasks)) {
		bearers[name]++
	}
	for _, b := range r.beats {
		if b.Kind == Turn && (withYields || !b.quiet) {
			p := point{beat: b, name: r.name(b.actor), who: r.name(b.actor), exact: r.exact}
			if first.asyncio != second.asyncio && bearers[p.name] < 2 {
				p.who = "#" + strconv.Itoa(b.actor)
			}
			points = append(points, p)
		}
	}
	return points
}

package story

import (
	"fmt"
	"slices"

	"github.com/loopbook/loopbook/internal/phrase"
)

// A point is something that two runs can differ in: a line, a note or a turn.
type point struct {
	beat *beat
	mark *Mark // nil for a turn
	key  string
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
// then at how they wait, and last at who runs when.
func firstDifference(a, b *run) (difference, difference) {
	sameKey := func(x, y point) bool { return x.key == y.key }
	sameTime := func(x, y point) bool {
		return x.beat.Start == y.beat.Start || (!a.exact || !b.exact) && near(x.beat.Start, y.beat.Start)
	}
	tests := []struct {
		points func(*run) []point
		same   func(x, y point) bool
		word   func(*run, point) string
		lack   string
	}{
		{(*run).marks, sameKey, func(_ *run, p point) string { return "First difference: " + p.describe() + "." },
			"First difference: nothing more is printed or noted here."},
		{(*run).marks, sameTime, func(_ *run, p point) string {
			return fmt.Sprintf("Same order. First difference: %s comes at %s.", quote(p.mark.Text), phrase.Duration(p.beat.Start))
		}, ""},
		{(*run).firstWait, sameKey, func(_ *run, p point) string {
			if p.beat.Kind == Polling {
				return "Same output, but this loop waits by polling."
			}
			return "Same output, but this loop waits by sleeping."
		}, "Same output, but this loop never waits."},
		{(*run).turns, func(x, y point) bool { return sameKey(x, y) && sameTime(x, y) }, func(r *run, p point) string {
			return fmt.Sprintf("Same output. First difference: %s takes a turn at %s.", r.name(p.beat.actor), phrase.Duration(p.beat.Start))
		}, "Same output. First difference: there are no more turns here."},
	}
	for _, test := range tests {
		x, y := test.points(a), test.points(b)
		i := 0
		for i < min(len(x), len(y)) && test.same(x[i], y[i]) {
			i++
		}
		if i == min(len(x), len(y)) && (len(x) == len(y) || a.partial || b.partial) {
			continue
		}
		side := func(r *run, points []point) difference {
			if i == len(points) {
				return difference{verdict: test.lack}
			}
			return difference{points[i], test.word(r, points[i])}
		}
		return side(a, x), side(b, y)
	}
	same := difference{verdict: "No difference: the same lines and turns, at the same times."}
	switch {
	case a.partial || b.partial:
		same.verdict = "No difference, as far as both runs were recorded."
	case a.bad != b.bad || a.bad && a.ending != b.ending:
		same.verdict = "The runs differ only in how they end."
	}
	return same, same
}

func (p point) describe() string {
	if p.mark.Kind == Printed {
		return fmt.Sprintf("line %d is %s", p.mark.Number, quote(p.mark.Text))
	}
	return quote(p.mark.Text)
}

// marks lists the printed lines and the notes.
func (r *run) marks() (points []point) {
	for _, b := range r.beats {
		for i, m := range b.Marks {
			if m.Kind == Printed || m.IsNote() {
				points = append(points, point{b, &b.Marks[i], fmt.Sprint(m.Kind, " ", m.whole)})
			}
		}
	}
	return points
}

// firstWait is the first stretch in which the loop lets time pass, if there is one.
func (r *run) firstWait() []point {
	for _, b := range r.beats {
		if b.Kind == Idle || b.Kind == Polling {
			return []point{{beat: b, key: fmt.Sprint(b.Kind)}}
		}
	}
	return nil
}

// turns leaves out those that only yield, whose number is a matter of speed.
func (r *run) turns() (points []point) {
	for _, b := range slices.DeleteFunc(slices.Clone(r.beats), func(b *beat) bool { return b.Kind != Turn || b.quiet && !r.exact }) {
		points = append(points, point{beat: b, key: fmt.Sprint(r.name(b.actor), " ", b.Outcome, b.Blocked > 0)})
	}
	return points
}

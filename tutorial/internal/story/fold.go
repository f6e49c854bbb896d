package story

import (
	"slices"
)

// How much a story shows.
const (
	maxLanes = 12
	maxMarks = 6 // of one step
	// A step weighs 1 and a mark 2, which is about the room that they take.
	headWeight  = 170
	tailWeight  = 70
	maxNotables = 6 // beats that are kept wherever they are, each with its neighbours

	foldQuietAfter = 12 // turns in a row that only yield
	foldCrowdAfter = 6  // turns in a row of tasks that share the last lane
)

// A span is beats that become one step: a single one, or several folded.
type span struct {
	kind  Kind
	beats []*beat
}

func (b *beat) notable() bool { return b.failed || b.Differs || b.Kind == Stuck }

// notables returns the first few beats that a reader must not miss, and the first difference.
func (r *run) notables() (found []*beat) {
	for _, b := range r.beats {
		if b.Differs || b.notable() && len(found) < maxNotables {
			found = append(found, b)
		}
	}
	return found
}

// chooseLanes returns the actors that get a lane of their own: the first, and
// those to whom something notable happens.
func (r *run) chooseLanes() []int {
	if len(r.actors) <= maxLanes && r.unrecordedTasks == 0 {
		return r.actors
	}
	const own = maxLanes - 4
	chosen := map[int]bool{}
	for _, b := range r.notables() {
		if b.actor != 0 {
			chosen[b.actor] = true
		}
	}
	for _, actor := range r.actors {
		if len(chosen) < own {
			chosen[actor] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(r.actors), func(actor int) bool { return !chosen[actor] })
}

func (r *run) kept() map[*beat]bool {
	kept := map[*beat]bool{}
	for _, b := range r.notables() {
		kept[b] = true
	}
	return kept
}

// fold joins turns that only yield, and those of tasks with no lane of their own.
func (r *run) fold(hasLane func(actor int) bool) []span {
	kept := r.kept()
	quiet := func(b *beat) bool { return b.quiet && (!kept[b] || isPolling(b)) }
	crowded := func(b *beat) bool { return (b.Kind == Idle || !hasLane(b.actor)) && !kept[b] }

	var spans []span
	single := func(beats []*beat) {
		for i, b := range beats {
			spans = append(spans, span{b.Kind, beats[i : i+1]})
		}
	}
	for rest := r.beats; len(rest) > 0; {
		n := 1
		if polls := leading(rest, quiet); turns(polls) > foldQuietAfter || slices.ContainsFunc(polls, isPolling) {
			n = len(polls)
			var sample []*beat
			if !slices.ContainsFunc(polls, isPolling) {
				sample = polls[:2]
			}
			single(sample)
			spans = append(spans, span{Polling, polls[len(sample):]})
		} else if crowd := leading(rest, crowded); rest[0].Kind != Idle && turns(crowd) > foldCrowdAfter {
			for n = len(crowd); crowd[n-1].Kind == Idle; {
				n--
			}
			spans = append(spans, span{Skipped, crowd[:n]})
		} else {
			single(rest[:1])
		}
		rest = rest[n:]
	}
	return spans
}

func isPolling(b *beat) bool { return b.Kind == Polling }

func leading(beats []*beat, is func(*beat) bool) []*beat {
	if i := slices.IndexFunc(beats, func(b *beat) bool { return !is(b) }); i >= 0 {
		return beats[:i]
	}
	return beats
}

func turns(beats []*beat) (n int) {
	for _, b := range beats {
		n += b.Turns
	}
	return n
}

func (s span) weight() int {
	if s.kind == Turn || s.kind == Aside {
		return 1 + 2*min(len(s.beats[0].Marks), maxMarks)
	}
	return 3
}

// shorten keeps the start, the end and the notable beats of a story that is too long.
func (r *run) shorten(spans []span) []span {
	notable := r.kept()
	total := 0
	for _, s := range spans {
		total += s.weight()
	}
	if total <= headWeight+tailWeight {
		return spans
	}
	isNotable := func(s span) bool { return notable[s.beats[0]] }
	var short []span
	before := 0
	for i, s := range spans {
		// A story that must be cut anyway is cut well short, to be taken in at a glance.
		keep := before < headWeight/2 || total-before <= tailWeight/2 ||
			slices.ContainsFunc(spans[max(0, i-1):min(len(spans), i+2)], isNotable)
		before += s.weight()
		last := len(short) - 1
		switch {
		case keep && s.kind != Skipped:
			short = append(short, s)
		case last >= 0 && short[last].kind == Skipped:
			short[last].beats = append(short[last].beats, s.beats...)
		default:
			short = append(short, span{Skipped, slices.Clone(s.beats)})
		}
	}
	return short
}

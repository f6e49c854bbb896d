package story

import (
	"slices"

	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/tutorial/internal/state"
)

// An assembler reads a run for the second time, to make the steps that are shown.
type assembler struct {
	wording
	*Story
	heard  int         // how many events the state has been given
	lanes  map[int]int // of the actors that have their own
	gauges []*prop
	alarms map[int]int // each task's count, at the previous step
	stepOf []int       // for each beat
}

func (r *run) story() *Story { return r.assemble(r.shorten) }

func (r *run) assemble(shorten func([]span) []span) *Story {
	a := &assembler{wording: wording{r, state.New()}, lanes: map[int]int{}, alarms: map[int]int{}, Story: &Story{
		Title: r.title, Duration: r.duration, Ending: r.sayEnding(), Bad: r.ending.isBad() || len(r.events) == 0, Verdict: r.verdict,
		Goroutines: r.goroutines,
	}}
	if r.goroutines {
		a.Caveat = sayOneOrder()
	}
	for lane, actor := range r.chooseLanes() {
		a.lanes[actor], a.Lanes = lane, append(a.Lanes, r.name(actor))
	}
	if crowd := len(r.actors) - len(a.lanes) + r.unrecordedTasks; crowd > 0 {
		a.Lanes, a.LeftOut = append(a.Lanes, more(crowd)), append(a.LeftOut, r.sayCrowd(crowd))
	}
	gauged := r.gauged()
	a.gauges = gauged[:min(len(gauged), maxGauges)]
	for _, p := range a.gauges {
		a.Gauges = append(a.Gauges, Gauge{Name: gaugeName(p), Top: max(1, p.peak, p.Capacity)})
	}

	spans := shorten(r.fold(func(actor int) bool { _, has := a.lanes[actor]; return has }))
	for i, s := range spans {
		a.stepOf = append(a.stepOf, slices.Repeat([]int{i}, len(s.beats))...)
	}
	a.stepOf = append(a.stepOf, len(spans))
	for i, s := range spans {
		next := len(r.events)
		if i+1 < len(spans) {
			next = spans[i+1].beats[0].from
		}
		a.Steps = append(a.Steps, a.step(s, next))
	}
	if r.partial {
		a.Steps[len(a.Steps)-1].Panels = nil
	}
	a.LeftOut = slices.Concat(a.LeftOut, r.folded(spans, len(gauged)-len(a.gauges)), r.leftOut)
	return a.Story
}

func (a *assembler) hearUntil(event int) {
	for ; a.heard < min(event, len(a.events)); a.heard++ {
		a.state.Apply(&a.events[a.heard])
	}
}

func (a *assembler) lane(actor int) int {
	if lane, has := a.lanes[actor]; has {
		return lane
	}
	return len(a.Lanes) - 1
}

// step hears a span's events, which the event next follows.
func (a *assembler) step(s span, next int) Step {
	first, last := s.beats[0], s.beats[len(s.beats)-1]
	a.hearUntil(first.from)
	linesBefore := len(a.state.Output)
	step := a.opening(s)
	// What ends a wait is no part of it.
	if step.Kind != Idle && step.Kind != Stuck {
		a.hearUntil(max(next, last.to))
	}
	if step.InLane() {
		step.Did = a.did(first)
	}
	if a.goroutines && step.Kind == Turn && a.isSwitchedAfter(first) {
		step.Did = append(step.Did, saySwitched())
	}
	step.Panels, step.Levels = a.panels(linesBefore), make([]Level, len(a.gauges))
	for i, p := range a.gauges {
		if step.Kind != Skipped {
			step.Levels[i] = a.levelOf(a.state.Object(p.ID))
		}
	}
	return step
}

// opening makes as much of a step as the state before it tells.
func (a *assembler) opening(s span) Step {
	if s.kind == Polling || s.kind == Skipped {
		return a.foldedStep(s)
	}
	b := s.beats[0]
	step := b.Step
	step.Why, step.Tracks, step.Source, step.Marks = a.why(b), a.tracks(), b.source(), fewMarks(b.Marks)
	if step.InLane() {
		step.Lane = a.lane(b.actor)
	}
	if step.Kind == Turn {
		step.Tracks[step.Lane] = Track{State: Running, Alarm: step.Tracks[step.Lane].Alarm}
	}
	for _, w := range b.wakes {
		arrow := Wake{Lane: a.lane(w.task), Cancels: w.cancels, Carries: w.carries, Inward: w.inward, Delay: max(0, a.stepOf[w.before]-a.stepOf[b.index]-1)}
		if arrow.Lane != step.Lane && !slices.Contains(step.Wakes, arrow) {
			step.Wakes = append(step.Wakes, arrow)
		}
	}
	if step.Kind == Stuck && a.goroutines {
		step.Cycle = a.cycleLanes()
	}
	return step
}

// cycleLanes returns nothing unless every goroutine of the cycle has a lane of its own.
func (a *assembler) cycleLanes() (lanes []int) {
	for _, id := range a.state.Cycle() {
		lane, has := a.lanes[id]
		if !has {
			return nil
		}
		lanes = append(lanes, lane)
	}
	return lanes
}

func (a *assembler) foldedStep(s span) Step {
	step := Step{Kind: s.kind, Start: s.beats[0].Start, End: s.beats[len(s.beats)-1].End, Turns: turns(s.beats), Tracks: a.tracks()}
	lines := 0
	var names []string
	for _, b := range s.beats {
		lines, step.Differs = lines+b.lines, step.Differs || b.Differs
		switch b.Kind {
		case Skipped: // not recorded, so nothing is known of any lane
			for lane := range step.Tracks {
				if step.Tracks[lane].State != Spinning {
					step.Tracks[lane] = Track{}
				}
			}
		case Turn, Polling:
			if track := &step.Tracks[a.lane(b.actor)]; track.State != Spinning {
				*track, names = Track{State: Spinning}, append(names, a.Lanes[a.lane(b.actor)])
			}
		}
	}
	if s.kind == Polling {
		step.Why = sayPolling(step.Turns, names)
		return step
	}
	for lane := range step.Tracks {
		step.Tracks[lane].Wait, step.Tracks[lane].Brief = "", "" // a lock may change hands meanwhile
	}
	if step.Why = saySkipped(step.Turns); lines > 0 {
		step.Did = []string{saySkippedLines(lines)}
	}
	return step
}

// fewMarks keeps the first marks of a step, its last, and those that matter most.
func fewMarks(marks []Mark) (few []Mark) {
	if len(marks) <= maxMarks {
		return marks
	}
	hidden, problems := 0, 0
	for i, m := range marks {
		if m.Kind == Problem {
			problems++
		}
		if i >= maxMarks/2 && i < len(marks)-1 && !m.Differs && (m.Kind != Problem || problems > 2) {
			hidden++
			continue
		}
		if hidden > 0 {
			few, hidden = append(few, Mark{Kind: More, Text: more(hidden)}), 0
		}
		few = append(few, m)
	}
	return few
}

// tracks says what each lane is doing now.
func (a *assembler) tracks() []Track {
	tracks := make([]Track, len(a.Lanes))
	for _, t := range a.state.Tasks {
		if t.Ended() && t.Queued == 0 {
			continue
		}
		track := &tracks[a.lane(t.ID)]
		if t.Queued > 0 {
			track.State, track.Alarm = Ready, track.Alarm || t.Alarms > a.alarms[t.ID]
			a.alarms[t.ID] = t.Alarms
		} else if t.Waiting() && track.State != Ready {
			track.State = Waiting
			if _, own := a.lanes[t.ID]; own {
				track.Wait, track.Brief = a.waitNow(t), a.waitInBrief(t)
			}
		}
	}
	if lane, has := a.lanes[callbacks]; has {
		for _, e := range a.state.Ready {
			if e.Kind == trace.CallbackQueued && !e.Internal {
				tracks[lane] = Track{State: Ready, Alarm: e.Cause.Kind == trace.ByTimer && e.Callback > a.alarms[callbacks]}
				a.alarms[callbacks] = max(a.alarms[callbacks], e.Callback)
				break
			}
		}
	}
	return tracks
}

// folded says what the spans hide.
func (r *run) folded(spans []span, gauges int) (sentences []string) {
	var polls, skipped, lines int
	for _, s := range spans {
		switch s.kind {
		case Polling:
			polls += turns(s.beats)
		case Skipped:
			skipped += turns(s.beats)
			for _, b := range s.beats {
				lines += b.lines
			}
		default:
			lines += s.beats[0].lines
			for _, m := range fewMarks(s.beats[0].Marks) {
				if m.Kind == Printed {
					lines--
				}
			}
		}
	}
	if polls > 0 {
		sentences = append(sentences, sayFolded(polls))
	}
	return append(sentences, r.sayLeftOut(skipped, lines, gauges)...)
}

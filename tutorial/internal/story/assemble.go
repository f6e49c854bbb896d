package story

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// maxListed bounds each of the stepper's lists.
const maxListed = 6

// An assembler reads a run for the second time, to make the steps that are shown.
type assembler struct {
	*run
	*Story
	world  *world
	heard  int         // how many events the world has been given
	lanes  map[int]int // of the actors that have their own
	crowd  int         // how many tasks share the last lane
	alarms map[int]int // each task's count, at the previous step
	stepOf []int       // for each beat
}

func (r *run) story() *Story {
	a := &assembler{run: r, world: newWorld(), lanes: map[int]int{}, alarms: map[int]int{},
		Story: &Story{Title: r.title, Ending: r.ending, Bad: r.bad, Verdict: r.verdict}}
	for lane, actor := range r.chooseLanes() {
		a.lanes[actor], a.Lanes = lane, append(a.Lanes, r.name(actor))
	}
	if a.crowd = len(r.actors) - len(a.lanes) + r.unrecordedTasks; a.crowd > 0 {
		a.Lanes = append(a.Lanes, phrase.Number(a.crowd)+" more")
		a.LeftOut = append(a.LeftOut, fmt.Sprintf("The last lane stands for %s.", phrase.Count(a.crowd, "task")))
	}

	spans := r.fold(func(actor int) bool { _, has := a.lanes[actor]; return has })
	for i, s := range spans {
		a.stepOf = append(a.stepOf, slices.Repeat([]int{i}, len(s.beats))...)
	}
	a.stepOf = append(a.stepOf, len(spans))
	for i, s := range spans {
		a.hearUntil(s.beats[0].event)
		step := a.step(s)
		if i+1 < len(spans) {
			a.hearUntil(spans[i+1].beats[0].event)
		} else {
			a.hearUntil(len(r.events))
		}
		if i+1 < len(spans) || !r.partial {
			a.listState(&step)
		}
		a.Steps, a.Duration = append(a.Steps, step), step.End
	}
	a.LeftOut = slices.Concat(a.LeftOut, folded(spans), r.leftOut)
	return a.Story
}

func (a *assembler) hearUntil(event int) {
	for ; a.heard < event; a.heard++ {
		a.world.apply(a.events[a.heard])
	}
}

func (a *assembler) lane(actor int) int {
	if lane, has := a.lanes[actor]; has {
		return lane
	}
	return len(a.Lanes) - 1
}

func (a *assembler) step(s span) Step {
	if s.kind == Polling || s.kind == Skipped {
		return a.foldedStep(s)
	}
	b := s.beats[0]
	step := b.Step
	step.Tracks, step.Did, step.Source, step.Marks = a.tracks(), []string{b.did()}, b.source(), fewMarks(b.Marks)
	if step.InLane() {
		step.Lane = a.lane(b.actor)
	}
	if step.Kind == Turn {
		step.Tracks[step.Lane].State, step.Tracks[step.Lane].Wait = Running, ""
	}
	for _, w := range b.wakes {
		arrow := Wake{Lane: a.lane(w.task), Cancels: w.cancels, Delay: max(0, a.stepOf[w.before]-a.stepOf[b.index]-1)}
		if arrow.Lane != step.Lane && !slices.Contains(step.Wakes, arrow) {
			step.Wakes = append(step.Wakes, arrow)
		}
	}
	return step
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
	count := phrase.Count(step.Turns, "turn")
	if step.Turns == 0 {
		count = "some turns"
	}
	if s.kind == Polling {
		step.Why = fmt.Sprintf("The loop never rests: it gives %s to %s, and each only yields.", count, phrase.List(names))
	} else if step.Why = fmt.Sprintf("The picture leaves out %s here.", count); lines > 0 {
		step.Did = []string{fmt.Sprintf("They print %s.", phrase.Count(lines, "line"))}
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
			few, hidden = append(few, Mark{Kind: More, Text: phrase.Number(hidden) + " more"}), 0
		}
		few = append(few, m)
	}
	return few
}

// tracks says what each lane is doing now.
func (a *assembler) tracks() []Track {
	tracks := make([]Track, len(a.Lanes))
	for id, t := range a.world.tasks {
		state, track := t.state(), &tracks[a.lane(id)]
		if _, own := a.lanes[id]; own && state == Waiting {
			track.Wait = tidy(t.wait, textWidth)
		}
		if track.State != Ready && state != Absent {
			track.State = state
		}
		if t.alarms > a.alarms[id] {
			track.Alarm, a.alarms[id] = track.Alarm || state == Ready, t.alarms
		}
	}
	if lane, has := a.lanes[callbacks]; has {
		for _, e := range a.world.queue {
			if e.Kind == loop.CallbackQueued && !e.Internal {
				tracks[lane] = Track{State: Ready, Alarm: e.Timer != 0 && e.Callback > a.alarms[callbacks]}
				a.alarms[callbacks] = max(a.alarms[callbacks], e.Callback)
				break
			}
		}
	}
	return tracks
}

// listState fills in the stepper's lists.
func (a *assembler) listState(step *Step) {
	w := a.world
	step.Panels = &Panels{}
	for _, s := range append(a.Steps, *step) {
		for _, m := range s.Marks {
			if m.Kind == Printed {
				step.Panels.Output = append(step.Panels.Output, fmt.Sprintf("%d %s", m.Number, m.Text))
			}
		}
	}
	step.Panels.Ready = list(len(w.queue), func(i int) string {
		switch e := w.queue[i]; {
		case e.Kind != loop.CallbackQueued:
			return a.name(e.Task)
		case e.Internal:
			return "(" + tidy(e.Text, textWidth) + ")"
		default:
			return tidy(e.Text, textWidth)
		}
	})
	timers := slices.SortedFunc(maps.Keys(w.timers), func(x, y int) int {
		return cmp.Or(cmp.Compare(a.dues[x], a.dues[y]), cmp.Compare(x, y))
	})
	step.Panels.Timers = list(len(timers), func(i int) string {
		set := w.timers[timers[i]]
		return fmt.Sprintf("at %s: %s", phrase.Duration(a.dues[set.Timer]), a.describeTimer(set, a.name(set.Task)+"'s"))
	})
	waiting := w.waiting()
	step.Panels.Waiting = list(len(waiting), func(i int) string {
		return a.name(waiting[i]) + " → " + tidy(w.tasks[waiting[i]].wait, textWidth)
	})
}

func list(n int, item func(i int) string) (items []string) {
	for i := range n {
		if i == maxListed-1 && n > maxListed {
			return append(items, "and "+phrase.Number(n-i)+" more")
		}
		items = append(items, item(i))
	}
	return items
}

// folded says what the spans hide.
func folded(spans []span) (sentences []string) {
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
		sentences = append(sentences, fmt.Sprintf("Folded: %s in which a task only yielded.", phrase.Count(polls, "turn")))
	}
	var hidden []string
	if skipped > 0 {
		hidden = append(hidden, phrase.Count(skipped, "turn"))
	}
	if lines > 0 {
		hidden = append(hidden, phrase.Count(lines, "printed line"))
	}
	if len(hidden) > 0 {
		sentences = append(sentences, "Left out: "+phrase.List(hidden)+".")
	}
	return sentences
}

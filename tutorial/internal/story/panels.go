package story

import (
	"cmp"
	"slices"

	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/tutorial/internal/state"
)

// How much the stepper lists.
const (
	maxListed = 6
	maxOutput = 8
	maxGauges = 4
)

// panels lists the state. The step that it ends began after so many lines.
func (w wording) panels(linesBefore int) *Panels {
	s := w.state
	timers, waiting, ready, objects := w.nextTimers(), s.Waiting(), w.ready(), w.listed()
	p := &Panels{
		Ready:   list(len(s.Ready), func(i int) string { return w.readyItem(ready[i]) }),
		Timers:  list(len(s.Pending), func(i int) string { return w.timerItem(timers[i]) }),
		Waiting: list(len(waiting), func(i int) string { return w.waitingItem(waiting[i]) }),
		Shared:  list(len(objects), func(i int) string { return w.sharedItem(objects[i]) }),
	}
	earlier := 0
	if len(s.Output) > maxOutput {
		earlier = len(s.Output) - maxOutput + 1
		p.Output = []string{earlierLines(earlier)}
	}
	for i := earlier; i < len(s.Output); i++ {
		p.Output = append(p.Output, outputItem(i+1, s.Output[i]))
	}
	p.NewLines = len(s.Output) - max(earlier, linesBefore)
	return p
}

// listed leaves out the objects of goroutines that have no state to tell, such as a timer's channel.
func (w wording) listed() []*state.Object {
	return slices.DeleteFunc(slices.Clone(w.state.Objects), func(o *state.Object) bool {
		isTimer := o.Kind == trace.Channel && o.Capacity > 0 && !o.Closed && !w.objects[o.ID].sentTo
		return w.goroutines && (isTimer || o.Kind == trace.Once || o.Kind == trace.Condition)
	})
}

// ready lists goroutines by age, lest their order be taken for that of a queue.
func (w wording) ready() []*trace.Event {
	if !w.goroutines {
		return w.state.Ready
	}
	return slices.SortedFunc(slices.Values(w.state.Ready), func(a, b *trace.Event) int { return cmp.Compare(a.Task, b.Task) })
}

// nextTimers returns as many as can be listed, with no need to sort thousands at every step.
func (w wording) nextTimers() (next []*state.Timer) {
	order := func(a, b *state.Timer) int { return cmp.Or(cmp.Compare(a.Due, b.Due), cmp.Compare(a.Timer, b.Timer)) }
	for _, timer := range w.state.Pending {
		if i, _ := slices.BinarySearchFunc(next, timer, order); i < maxListed {
			next = slices.Insert(next[:min(len(next), maxListed-1)], i, timer)
		}
	}
	return next
}

func list(n int, item func(i int) string) (items []string) {
	for i := range n {
		if i == maxListed-1 && n > maxListed {
			return append(items, andMore(n-i))
		}
		items = append(items, item(i))
	}
	return items
}

// gauged returns the objects that have a level to draw.
func (c *cast) gauged() []*prop {
	return slices.DeleteFunc(slices.Clone(c.props), func(p *prop) bool {
		if c.goroutines {
			return p.Kind != trace.Lock && (p.Kind != trace.Channel || p.Capacity == 0 || !p.sentTo)
		}
		return p.Kind != trace.Queue && p.Kind != trace.Semaphore
	})
}

func (w wording) levelOf(o *state.Object) Level {
	switch {
	case o == nil:
		return Level{}
	case o.Kind == trace.Lock:
		return Level{Known: true, Count: min(1, len(o.Holders)), Lock: true, Holders: w.holders(o.Holders)}
	case o.Kind == trace.Semaphore:
		return Level{Known: true, Count: o.Level, Exhausted: o.Level == 0}
	}
	return Level{Known: true, Count: o.Level, Exhausted: o.Capacity > 0 && o.Level >= o.Capacity}
}

package story

import (
	"cmp"
	"fmt"

	"github.com/loopbook/loopbook/internal/trace"
)

// A cast names a run's tasks and objects. Those that share a name are numbered.
type cast struct {
	goroutines bool // the tasks are goroutines
	asyncio    bool // the program is Python

	tasks   map[int]string
	objects map[int]*prop
	props   []*prop // in the order of first use
}

// A prop is what holds of an object all through a run.
type prop struct {
	trace.Object      // as it was first seen
	peak         int  // its highest level
	sentTo       bool // a goroutine has sent on it, so it is no timer's channel
	label        string
	only         bool // it has no name but its kind, and needs no other
}

func newCast(events []trace.Event) *cast {
	c := &cast{tasks: map[int]string{}, objects: map[int]*prop{}}
	var tasks []int
	var names []string
	for i := range events {
		switch e := &events[i]; e.Kind {
		case trace.RunStarted:
			c.goroutines, c.asyncio = e.Label == trace.GoroutinesLabel, e.Name == trace.AsyncioName
		case trace.TaskSpawned:
			tasks, names = append(tasks, e.Task), append(names, cmp.Or(tidy(e.Name, nameWidth), c.unnamed(e.Task)))
		case trace.TaskPaused:
			c.see(e.Wait.Object)
			for _, selectable := range e.Wait.Cases {
				c.see(selectable.Object)
			}
		case trace.ObjectChanged:
			c.see(e.Object)
			if p := c.objects[e.Object.ID]; p != nil && e.Change == trace.Put && e.Task != 0 {
				p.sentTo = true
			}
		default:
		}
	}
	for i, name := range numbered(names) {
		if c.goroutines && name != names[i] { // by the number that reports give it
			name = fmt.Sprintf("%s #%d", names[i], tasks[i])
		}
		c.tasks[tasks[i]] = name
	}
	names = nil
	for _, p := range c.props {
		names = append(names, cmp.Or(tidy(p.Name, nameWidth), c.kindName(p.Kind)))
	}
	for i, label := range numbered(names) {
		c.props[i].label, c.props[i].only = label, label == c.kindName(c.props[i].Kind)
	}
	return c
}

func (c *cast) see(o trace.Object) {
	if o.ID == 0 || o.Kind == trace.Future || o.Kind == trace.Thread {
		return
	}
	if c.objects[o.ID] == nil {
		c.objects[o.ID] = &prop{Object: o}
		c.props = append(c.props, c.objects[o.ID])
	}
	c.objects[o.ID].peak = max(c.objects[o.ID].peak, o.Level)
}

func numbered(names []string) []string {
	bearers, seen := map[string]int{}, map[string]int{}
	for _, name := range names {
		bearers[name]++
	}
	distinct := make([]string, len(names))
	for i, name := range names {
		if seen[name]++; bearers[name] > 1 {
			name = fmt.Sprintf("%s #%d", name, seen[name])
		}
		distinct[i] = name
	}
	return distinct
}

func (c *cast) name(actor int) string {
	if name, known := c.tasks[actor]; known {
		return name
	}
	return c.unnamed(actor)
}

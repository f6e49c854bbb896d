package timeline

import (
	"slices"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

// The names of the two axes.
func orderLabel() string { return phrase.Text("order") }
func timeLabel() string  { return phrase.Text("time") }

// stretchLabels returns headings for a step that is no turn, the longest first.
func stretchLabels(step story.Step) []string {
	switch d := story.Time(step.End - step.Start); {
	case step.Kind == story.Stuck:
		return []string{phrase.Text("deadlock")}
	case step.Kind == story.Idle && slices.ContainsFunc(step.Tracks, func(t story.Track) bool { return t.State == story.Ready }):
		return []string{phrase.Say("a delay of %s", d), phrase.Say("+%s", d)}
	case step.Kind == story.Idle:
		return []string{phrase.Say("idle for %s", d), phrase.Say("idle %s", d), phrase.Text("idle")}
	case step.Turns == 0:
		return []string{"…"}
	case step.Turns == 1:
		return []string{phrase.Count(1, "turn")}
	}
	return []string{phrase.Count(step.Turns, "turn"), phrase.Say("%s turns", phrase.Roughly(step.Turns))}
}

// A key explains one symbol, if some step uses it.
type key struct {
	name  string
	width int
	used  func(story.Step) bool
	draw  func(c *canvas, x, y int)
}

func keys(goroutines bool) []key {
	ready, full := "ready", "full, or no permit left"
	if goroutines {
		ready, full = "can run", "full"
	}
	anyTrack := func(is func(story.Track) bool) func(story.Step) bool {
		return func(s story.Step) bool { return slices.ContainsFunc(s.Tracks, is) }
	}
	state := func(state story.State) func(story.Step) bool {
		return anyTrack(func(t story.Track) bool { return t.State == state })
	}
	note := func(name string, kind story.MarkKind) key {
		box, _ := noteClasses(kind)
		used := func(s story.Step) bool {
			return slices.ContainsFunc(s.Marks, func(m story.Mark) bool { return m.Kind == kind })
		}
		return key{name, 10, used, func(c *canvas, x, y int) { c.rect(box, x, y-5, 10, 10, 1) }}
	}
	arrow := func(name, class string, cancels, carries bool) key {
		used := func(s story.Step) bool {
			return slices.ContainsFunc(s.Wakes, func(w story.Wake) bool { return w.Cancels == cancels && w.Carries == carries })
		}
		return key{name, 8, used, func(c *canvas, x, y int) { c.path(class, x+4, y-6, "v12m-3-5l3 5 3-5") }}
	}
	outcome := func(name string, o story.Outcome) key {
		return key{name, 10, func(s story.Step) bool { return s.Outcome == o }, func(c *canvas, x, y int) { drawOutcome(c, o, x+5, y) }}
	}
	return []key{
		{"running", 12, state(story.Running), func(c *canvas, x, y int) { c.rect("R", x, y-6, 12, 12, 3) }},
		{"blocking", 12, func(s story.Step) bool { return s.Blocked > 0 }, func(c *canvas, x, y int) {
			c.rect("X", x, y-6, 12, 12, 3)
			c.path("E", x+3, y+6, "l6-12")
		}},
		{ready, 16, state(story.Running), func(c *canvas, x, y int) { c.rect("Y", x, y-4, 16, 8, 2) }},
		{"waiting", 17, state(story.Waiting), func(c *canvas, x, y int) { c.path("W", x, y, "h16") }},
		{"many turns", 17, state(story.Spinning), func(c *canvas, x, y int) { c.path("S", x, y, "h17") }},
		arrow("starts or wakes", "", false, false), arrow("cancels", "K", true, false), arrow("hands a value to", "V", false, true),
		{"waits for a lock of", 14, func(s story.Step) bool { return len(s.Cycle) > 0 }, func(c *canvas, x, y int) { c.path("K", x+13, y, "h-12m5-3l-5 3 5 3") }},
		{"timer", 12, anyTrack(func(t story.Track) bool { return t.Alarm }), func(c *canvas, x, y int) { drawAlarm(c, x+6, y) }},
		{full, 12, func(s story.Step) bool {
			return slices.ContainsFunc(s.Levels, func(l story.Level) bool { return l.Exhausted })
		}, func(c *canvas, x, y int) { c.rect("X h", x, y-6, 12, 12, 0) }},
		note("replayed", story.Replayed), note("run again", story.Repeated),
		outcome("done", story.Finished), outcome("failed", story.Failed), outcome("cancelled", story.Cancelled),
	}
}

// drawLegend returns the middle of its last row.
func drawLegend(c *canvas, stories []*story.Story, y, right int) int {
	x := margin
	for _, k := range keys(stories[0].Goroutines) {
		if !slices.ContainsFunc(stories, func(s *story.Story) bool { return slices.ContainsFunc(s.Steps, k.used) }) {
			continue
		}
		name := phrase.Text(k.name)
		width := k.width + 4 + plainWidth(name)
		if x+width+margin > right { // a wide font needs the margin
			x, y = margin, y+rowHeight
		}
		k.draw(c, x, y)
		c.text("M", x+k.width+4, y+4, name)
		x += width + 15
	}
	return y
}

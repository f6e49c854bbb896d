package timeline

import (
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

// draw paints from the back to the front.
func (b *band) draw(c *canvas) {
	if len(b.steps) > 0 {
		b.drawClock(c)
	}
	for lane, y := range b.laneY {
		if y > 0 {
			c.text("b e", b.left-margin, y+4, b.laneName(lane))
			b.drawLane(c, lane)
		}
	}
	for gauge := range b.Gauges {
		b.drawGauge(c, gauge)
	}
	for i := range b.steps {
		b.drawWakes(c, i)
		b.drawCycle(c, i)
	}
	for i, step := range b.steps {
		if step.InLane() {
			b.drawTurn(c, i)
		}
	}
}

// drawClock shades each instant, and writes what lies between them.
func (b *band) drawClock(c *canvas) {
	y := b.top + 14
	c.text("M e", b.left-margin, y, orderLabel())
	free := 0 // where the last words ended
	for i := 0; i < len(b.steps); i++ {
		step, from := b.steps[i], b.columns[i]
		if !step.InLane() {
			free = b.drawStretch(c, i, free)
			continue
		}
		for i+1 < len(b.steps) && b.steps[i+1].InLane() && b.steps[i+1].Start == step.Start {
			i++
		}
		x, end := from.x-b.gap+2, b.columns[i].end()+b.gap-1
		if i+1 < len(b.steps) && b.steps[i+1].InLane() {
			end = b.columns[i].end() // the next instant's panel follows at once
		}
		c.rect("P", x, b.top, end-x, b.bottom-b.top, 5)
		if text := story.Time(step.Start); x+4 >= free {
			c.text("b", x+4, y, text)
			free = x + 6 + boldWidth(text)
		}
	}
}

// drawStretch heads a step that is no turn, and returns where its words end.
func (b *band) drawStretch(c *canvas, i, free int) int {
	step, column := b.steps[i], b.columns[i]
	class := "M c"
	switch step.Kind {
	case story.Skipped:
		c.rect("G", column.x+1, b.top, column.width-b.gap+1, b.bottom-b.top, 5)
	case story.Stuck:
		class = "X c b"
		c.rect("X f", column.x+1, b.top, column.width-1, b.bottom-b.top, 5)
		column.width += b.gap
	default:
	}
	if step.Differs {
		c.rect("X f", column.x, b.top, column.width-b.gap+2, b.bottom-b.top, 5)
		c.rect("D", column.x, b.top+1, column.width-b.gap+2, rowHeight, 5)
	}
	middle := column.x + (column.width-b.gap)/2 + 1
	for _, text := range stretchLabels(step) {
		if half := plainWidth(text) / 2; 2*half <= column.width-b.gap && middle-half >= free {
			c.text(class, middle, b.top+14, text)
			return middle + half
		}
	}
	return free
}

// drawLane draws what a task does between its turns.
func (b *band) drawLane(c *canvas, lane int) {
	y := b.laneY[lane]
	for i := 0; i < len(b.steps); i++ {
		first, track, x := i, b.steps[i].Tracks[lane], b.columns[i].x-b.gap
		if i == 0 {
			x += 4
		}
		if track.State == story.Running {
			c.rect("Y", x, y-4, b.columns[i].x+3-x, 8, 2) // however briefly, it stood in the queue
			continue
		}
		for i+1 < len(b.steps) && b.steps[i+1].Tracks[lane] == (story.Track{State: track.State, Wait: track.Wait, Brief: track.Brief}) {
			i++
		}
		width := b.columns[i].end() - x
		switch track.State {
		case story.Ready:
			if i+1 < len(b.steps) && b.steps[i+1].Tracks[lane].State == story.Running {
				i++
				width += b.gap + 3
			}
			c.rect("Y", x, y-4, width, 8, 2)
		case story.Spinning:
			c.path("S", x+b.gap+4, y, "h%d", width-2*b.gap-4)
		case story.Waiting:
			b.drawWait(c, lane, first, i)
		default:
		}
	}
	for i, step := range b.steps {
		if step.Tracks[lane].Alarm {
			drawAlarm(c, b.columns[i].x-b.gap, y)
		}
	}
}

// drawWait draws a wait, and names it in the widest part of it that no arrow crosses.
func (b *band) drawWait(c *canvas, lane, first, last int) {
	wait := b.steps[first].Tracks[lane].Wait
	from := b.columns[first].x - b.gap
	var x, width int
	for i := first; i <= last; i++ {
		if i < last && !crosses(b.steps[i], lane) {
			continue
		}
		if to := b.columns[i].end(); to-from > width {
			x, width = from, to-from
		}
		from = b.columns[i].end()
	}
	if step, column := b.steps[last], b.columns[last]; step.Kind == story.Stuck && plainWidth(wait)+22 <= column.width {
		x, width = column.x+2, column.width
	}
	start, end, y := b.columns[first].x-b.gap+4, b.columns[last].end(), b.laneY[lane]
	cells := (width - 22) * 10 / plainCell
	if phrase.Width(wait) > cells {
		wait = b.steps[first].Tracks[lane].Brief
	}
	if wait == "" || cells < min(phrase.Width(wait), 12) {
		c.path("W", start, y, "H%d", end)
		return
	}
	wait = phrase.Clip(wait, cells)
	middle, half := x+width/2-2, plainWidth(wait)/2+6
	c.path("W", start, y, "H%dM%d %dH%d", middle-half, middle+half, y, end)
	c.text("M c", middle, y+4, wait)
}

func crosses(step story.Step, lane int) bool {
	for _, wake := range step.Wakes {
		if min(step.Lane, wake.Lane) < lane && lane < max(step.Lane, wake.Lane) {
			return true
		}
	}
	return false
}

func (b *band) drawWakes(c *canvas, i int) {
	step := b.steps[i]
	for _, wake := range step.Wakes {
		class := ""
		if wake.Cancels {
			class = "K"
		} else if wake.Carries {
			class = "V"
		}
		from, to, clearance := b.laneY[step.Lane], b.laneY[wake.Lane], 6
		if wake.Inward {
			from, to, clearance = to, from, 12
		}
		down := 1
		if to < from {
			down = -1
		}
		x, tip := b.columns[i].end()-3, to-clearance*down
		if arrival := b.columns[min(i+wake.Delay, len(b.steps)-1)].end() + 2; wake.Delay > 0 && arrival > x+10 {
			// It runs along between the lanes until the task is really ready.
			c.path(class, x, from, "V%dH%dV%d", to-15*down, arrival, tip)
			x = arrival
		} else {
			c.path(class, x, from, "V%d", tip)
		}
		c.path(class, x-3, tip-5*down, "l3 %d 3 %d", 5*down, -5*down)
	}
}

// drawCycle draws an arrow from each goroutine of a deadlock to the holder of the lock that it waits for.
func (b *band) drawCycle(c *canvas, i int) {
	cycle := b.steps[i].Cycle
	x := b.columns[i].end() + 2
	for j, lane := range cycle {
		// An arrow leaves below the middle of a lane and arrives above it, and each has a track of its own.
		from, to := b.laneY[lane]+5, b.laneY[cycle[(j+1)%len(cycle)]]-5
		c.path("K", x, from, "h%dV%dH%dm5-3l-5 3 5 3", cycleTrack*(j+2), to, x)
	}
}

func (b *band) drawTurn(c *canvas, i int) {
	step, column := b.steps[i], b.columns[i]
	y := b.laneY[step.Lane]
	switch {
	case step.Blocked > 0:
		c.rect("X", column.x, y-11, column.width, 22, 4)
		for x := column.x + 3; x+12 < column.end(); x += 9 {
			c.path("E", x, y+10, "l10-20")
		}
	case step.Kind == story.Turn:
		c.rect("R", column.x, y-11, column.width, 22, 4)
	}
	if step.Differs {
		c.rect("D", column.x-3, y-14, column.width+6, 28, 6)
	}
	for j, m := range step.Marks {
		x := column.x + column.pins[j]
		drawPin(c, m, x, y, step.Kind == story.Aside, !b.labelled())
		if b.labelled() {
			c.text(markClass(m), column.x+column.labels[j], y-16, b.label(m))
		}
	}
	drawOutcome(c, step.Outcome, column.end()+7, y)
}

package timeline

import (
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

func gaugeName(g story.Gauge) string { return phrase.ClipMiddle(g.Name, nameCells) }

// drawGauge draws a row under the lanes that rises and falls with a queue's length
// or a semaphore's free permits, or names a lock's holder.
// Each level begins under the step that leaves it so.
func (b *band) drawGauge(c *canvas, gauge int) {
	const tall = gaugeHeight - 4
	floor := b.gaugeTop + (gauge+1)*gaugeHeight - 1
	c.text("M e", b.left-margin, floor-5, gaugeName(b.Gauges[gauge]))
	for i := 0; i < len(b.steps); i++ {
		level, x := b.steps[i].Levels[gauge], b.columns[i].x
		for i+1 < len(b.steps) && b.steps[i+1].Levels[gauge] == level {
			i++
		}
		if !level.Known {
			continue
		}
		width := b.columns[i].end() + b.gap - x - 1
		if level.Exhausted {
			c.rect("X h", x, floor-tall, width, tall, 0)
		} else if level.Count > 0 {
			height := max(2, int(tall*float64(level.Count)/float64(b.Gauges[gauge].Top)))
			c.rect("R h", x, floor-height, width, height, 0)
		}
		c.path("A", x, floor, "h%d", width)
		text := phrase.Roughly(level.Count)
		if level.Lock {
			text = phrase.ClipMiddle(level.Holders, max(3, (width-3)*10/plainCell))
		}
		if text != "" && plainWidth(text)+3 <= width {
			c.text("b", x+3, floor-5, text)
		}
	}
}

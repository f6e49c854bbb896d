package board

import (
	"html/template"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/phrase"
)

// A grid has each learner against each exercise. It is cut into as many blocks, side
// by side, as give the largest type.
type grid struct {
	Columns       []column
	Notebooks     []span // over the columns, if there are several
	Blocks        [][]row
	Width, Height float64 // in ems, from which the style sheet finds the size of the type
	Rows          int     // in a block, with its heads
	Dense         bool
}

type span struct {
	Name    string
	Columns int
}

type column struct {
	Key, Title string
	Number     int // in its notebook
	InHand     bool
}

type row struct {
	Name, End string // a name too long for its place keeps its last word, which tells many apart
	Index     int    // among the room's learners
	Away      bool
	Cells     template.HTML
}

// A cell is a mark as it is shown.
type cell struct {
	Look     string
	Minutes  int
	Hints    int
	Solution bool
}

// Description is the cell in words, for a tooltip or a screen reader.
func (c cell) Description() string {
	return strings.TrimSpace(standing(c.Look, c.Minutes) + " " + helpTaken(c.Hints, c.Solution))
}

// Dots has one for each hint.
func (c cell) Dots() string { return strings.Repeat("•", min(c.Hints, 4)) }

// The looks of a cell, which are its classes in the style sheet.
const (
	lookOpen    = "open"
	lookPassed  = "passed"
	lookFailing = "failing"
	lookLong    = "long"
	lookGuessed = "guessed"
)

func cellOf(m *mark, polled bool) cell {
	if m == nil {
		return cell{Look: lookOpen}
	}
	c := cell{Look: lookOpen, Hints: m.Hints, Solution: m.Solution}
	switch {
	case m.Status == report.Passed:
		c.Look = lookPassed
	case m.Struggling && m.Stuck >= longStuck:
		c.Look, c.Minutes = lookLong, int(m.Stuck.Minutes())
	case m.Struggling:
		c.Look, c.Minutes = lookFailing, int(m.Stuck.Minutes())
	case m.Status == report.Failed:
		c.Look = lookFailing
	}
	if polled && c.Look != lookOpen && m.Last.Guess != "" {
		c.Look, c.Minutes = lookGuessed, 0
	}
	return c
}

func (r *room) grid(exercises []report.Exercise, inHand string, learners []*learner, names map[*learner]string, now time.Time) grid {
	const longestEnd = 7
	var g grid
	var polled []bool
	for i, e := range exercises {
		c := column{Key: e.Key(), Title: phrase.Text(e.Title), Number: 1, InHand: e.Key() == inHand}
		if i > 0 && e.Notebook == exercises[i-1].Notebook {
			c.Number = g.Columns[i-1].Number + 1
		} else {
			g.Notebooks = append(g.Notebooks, span{Name: e.Notebook})
		}
		g.Notebooks[len(g.Notebooks)-1].Columns++
		g.Columns, polled = append(g.Columns, c), append(polled, r.isPolled(e))
	}
	if len(g.Notebooks) == 1 {
		g.Notebooks = nil
	}
	drawn := map[cell]template.HTML{} // a large room has thousands of cells, of a few dozen kinds
	rows := make([]row, len(learners))
	for i, l := range learners {
		var cells strings.Builder
		for j, column := range g.Columns {
			c := cellOf(l.Marks[column.Key], polled[j])
			if drawn[c] == "" {
				drawn[c] = render("cell", c)
			}
			cells.WriteString(string(drawn[c]))
		}
		name := names[l]
		end := strings.LastIndexAny(name, " -")
		if end < 0 || utf8.RuneCountInString(name[end:]) > longestEnd {
			end = len(name)
		}
		rows[i] = row{name[:end], name[end:], slices.Index(r.Learners, l), l.isAway(now), template.HTML(cells.String())}
	}
	g.layOut(rows)
	return g
}

// layOut goes by the sizes in page.css, and the shape of the grid's place on a 16:9 screen.
func (g *grid) layOut(rows []row) {
	const aspect, rowHeight = 1.55, 1.5
	const widest, tallest = 130, 90 // in ems; past that the type would be too small, so the grid scrolls
	nameWidth, cellWidth := 8.0, 1.8
	if g.Dense = len(rows) > 60 || len(g.Columns) > 20; g.Dense {
		nameWidth, cellWidth = 6.5, 1.4
	}
	blockWidth := nameWidth + cellWidth*float64(len(g.Columns)) + 1
	perBlock, heads := 0, 1+min(len(g.Notebooks), 1)
	for blocks := 1; blocks <= len(rows); blocks++ {
		n := (len(rows) + blocks - 1) / blocks
		width, height := float64(blocks)*blockWidth, float64(n+heads)*rowHeight
		if blocks == 1 || width <= widest && max(width/aspect, height) < max(g.Width/aspect, g.Height) {
			perBlock, g.Rows, g.Width, g.Height = n, n+heads, width, height
		}
	}
	if g.Height > tallest {
		g.Height = tallest / 2
	}
	if perBlock > 0 {
		g.Blocks = slices.Collect(slices.Chunk(rows, perBlock))
	}
}

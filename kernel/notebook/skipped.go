package notebook

import (
	"io/fs"
	"slices"
	"strings"

	syntax "github.com/loopbook/loopbook/kernel/cell"

	"github.com/loopbook/loopbook/internal/catalogue"
	"github.com/loopbook/loopbook/internal/phrase"
)

// Holding returns the first notebook of course that, in l, has a cell with this source, or nil.
func Holding(course fs.FS, l phrase.Language, source string) *Notebook {
	names, _ := fs.Glob(course, "*.ipynb") // the pattern is sound
	for _, name := range names {
		n := &Notebook{Path: name}
		if data, err := fs.ReadFile(course, name); err == nil && n.parse(data) == nil {
			if n.Translate(l, true); n.indexOf(source) >= 0 {
				return n
			}
		}
	}
	return nil
}

// SkippedCells tells a learner which cells to run for the names that the cell
// with this source misses. It says nothing of a name that no cell declares.
func (n *Notebook) SkippedCells(source string, missing []string) (advice []string) {
	here := n.indexOf(source)
	if here < 0 { // it is new, or was edited since the notebook was saved
		here = len(n.cells)
	}
	namesOf := map[int][]string{}
	var cells []int
	for _, name := range missing {
		if i := n.declarer(name, here); i >= 0 {
			namesOf[i], cells = append(namesOf[i], name), append(cells, i)
		}
	}
	if cells == nil {
		return nil
	}
	slices.Sort(cells)
	l, _ := catalogue.Open(n.Edition()) // one that we lack is English
	for _, i := range slices.Compact(cells) {
		names := strings.Join(namesOf[i], ", ")
		lead := l.Say("For %s, first run the cell that begins:", names)
		if heading := n.headingAbove(i); heading != "" {
			lead = l.Say("For %s, first run the cell under “%s” that begins:", names, heading)
		}
		advice = append(advice, lead, "    "+firstLine(n.cells[i].source()))
	}
	if here < len(n.cells) && slices.Max(cells) < here {
		advice = append(advice, l.Text("Run ▸ Run All Above Selected Cell does that for you."))
	}
	return advice
}

func (n *Notebook) indexOf(source string) int {
	return slices.IndexFunc(n.cells, func(c cell) bool {
		return c.isCode() && strings.TrimSpace(c.source()) == strings.TrimSpace(source)
	})
}

// declarer finds the nearest cell above here that declares name, or else the nearest below.
func (n *Notebook) declarer(name string, here int) int {
	found := -1
	for i, c := range n.cells {
		if i > here && found >= 0 {
			break
		}
		if i != here && c.isCode() && slices.Contains(syntax.Declares(c.source()), name) {
			found = i
		}
	}
	return found
}

func (n *Notebook) headingAbove(i int) string {
	for _, c := range slices.Backward(n.cells[:i]) {
		if line := firstLine(c.source()); c["cell_type"] == "markdown" && strings.HasPrefix(line, "#") {
			return strings.TrimLeft(line, "# ")
		}
	}
	return ""
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}

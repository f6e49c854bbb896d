package notebook

import (
	"slices"
	"strings"

	syntax "github.com/loopbook/loopbook/kernel/cell"
)

// A definition is a cell that defines exercises.
type definition struct {
	source string
	ids    []string // nil if only running it tells
	// restore declares again what its checks use, where a learner's copy has it otherwise.
	restore string
}

// concerns reports whether d may define one of ids. No IDs stand for any.
func (d *definition) concerns(ids []string) bool {
	return d.ids == nil || ids == nil || slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(d.ids, id) })
}

// definingPart returns the code with which a cell defines exercises, and whether that
// shares the notebook's names.
func (c cell) definingPart() (source string, shared bool) {
	if syntax.IsSealed(c.source()) {
		sealed, _ := syntax.Unseal(c.source())
		return sealed.Source, sealed.File == ""
	}
	source, _, _ = syntax.SplitDefinitions(c.source())
	return source, true
}

// definitions returns the cells of n that define exercises, for grading the notebook learners.
func (n *Notebook) definitions(learners *Notebook) (all []*definition) {
	var answers []string
	for _, c := range n.cells {
		for _, call := range syntax.HandIns(c.source()) {
			answers = append(answers, call.Names...)
		}
	}
	theirs := learners.pieces(func(cell) bool { return true })
	given := n.pieces(func(c cell) bool { return c.isDefinition() || !c.isLearners() })
	given = slices.DeleteFunc(given, func(p syntax.Piece) bool { return p.Gives(answers) })
	for _, c := range n.cells {
		if !c.runnable() || !c.isDefinition() {
			continue
		}
		d := &definition{source: c.source(), ids: c.defines()}
		part, shared := c.definingPart()
		if !syntax.IsSealed(d.source) {
			d.source = part
		}
		if shared && n != learners {
			d.restore = changed(syntax.Reached(given, func(p syntax.Piece) bool {
				return syntax.Defines(p.Text) && strings.Contains(part, p.Text)
			}), n.pieces(func(cell) bool { return true }), theirs)
		}
		all = append(all, d)
	}
	return all
}

// isLearners reports whether the cell is for the learner to change.
func (c cell) isLearners() bool {
	return c.hasTag("exercise") || syntax.TutorialCalls(c.source(), "Check", "Predict", "Answer", "ToDo") != nil
}

// pieces returns those of the wanted cells, sealed or not, that are in the notebook's own scope.
func (n *Notebook) pieces(wanted func(cell) bool) (pieces []syntax.Piece) {
	for _, c := range n.cells {
		source, shared := c.source(), true
		if syntax.IsSealed(source) {
			source, shared = c.definingPart()
		}
		if c.runnable() && shared && wanted(c) {
			pieces = append(pieces, syntax.Pieces(syntax.Clean(source))...)
		}
	}
	return pieces
}

// changed returns the declarations among used whose names theirs declares otherwise than ours.
func changed(used, ours, theirs []syntax.Piece) (source string) {
	versions := func(of syntax.Piece, among []syntax.Piece) (texts []string) {
		for _, p := range among {
			if slices.ContainsFunc(p.Declares, func(name string) bool { return slices.Contains(of.Declares, name) }) {
				texts = append(texts, words(p.Text))
			}
		}
		return union(texts)
	}
	for _, p := range used {
		// Of a name that the course itself declares in several ways, none is the check's own.
		if own := versions(p, ours); len(own) == 1 && !syntax.Defines(p.Text) && !slices.Equal(own, versions(p, theirs)) {
			source += p.Text + "\n"
		}
	}
	return source
}

// words returns code without its layout.
func words(code string) string { return strings.Join(strings.Fields(code), " ") }

package notebook

import (
	"fmt"
	"slices"

	"github.com/loopbook/loopbook/internal/catalogue"
	"github.com/loopbook/loopbook/internal/phrase"
)

// Edition returns the tag of the language that the notebook was put into, or "" if it was not.
func (n *Notebook) Edition() string {
	tag, _ := lookup(n.root, "metadata", "loopbook", "language").(string)
	return tag
}

// slideWords is what the slide show's script says. It finds the translations in the notebook's metadata.
var slideWords = []string{
	"Speaker notes", "This slide has no notes.", "This is the last slide.", "Next: %s", "Slide %s",
	"The browser blocked the notes' window. Allow this page to open windows.",
	"A slide show saves nothing. To change the notebook, open it in JupyterLab.",
	"This slide shows no exercise.", "Running the cells before this slide…",
	"A cell before this slide failed.", "The cells before this slide have run.",
}

// Translate makes an English notebook run in l. If it is of Loopbook's own
// course, its prose and the comments in its code are put into l too.
func (n *Notebook) Translate(l phrase.Language, isOurs bool) {
	if l == phrase.English || n.Edition() != "" {
		return
	}
	for _, c := range n.cells {
		if isOurs && c.isCode() {
			c.setSource(catalogue.Code(c.source(), l.Text))
		} else if isOurs {
			c.setSource(catalogue.Markdown(c.source(), l.Text))
		}
	}
	words := object{}
	for _, english := range slideWords {
		words[english] = l.Text(english)
	}
	metadata := member(member(n.root, "metadata"), "loopbook")
	metadata["language"], metadata["slide_words"] = l.Tag(), words

	// The metadata does not reach the kernel from every front end, and a cell does.
	source := fmt.Sprintf("tutorial.Language(%q)", l.Tag())
	if isOurs {
		source += " // " + l.Text("This translation is a model's work. The English edition is the original.")
	}
	choose := cell{"cell_type": "code", "metadata": object{"slideshow": object{"slide_type": "skip"}}}
	choose.setSource(source)
	choose.clearOutputs()
	if len(n.cells) > 0 && n.cells[0]["id"] != nil { // older formats forbid one
		choose["id"] = "loopbook-language"
	}
	n.cells = slices.Insert(n.cells, 0, choose)
	n.root["cells"] = n.cells
}

// Bytes returns the notebook's file.
func (n *Notebook) Bytes() ([]byte, error) { return n.encode() }

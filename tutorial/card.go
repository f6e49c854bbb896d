package tutorial

import (
	"fmt"
	"html"
	"maps"
	"strings"
	"text/tabwriter"

	"github.com/loopbook/loopbook/internal/markup"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/display"
)

// A look is a card's colour, as red, green and blue. Text keeps the theme's own
// colour, and the heading says in words what the colour means.
type look string

const (
	lookOpen  look = "128,128,128"
	lookRight look = "0,158,115"
	lookWrong look = "213,94,0"
	lookHelp  look = "0,114,178"
)

// A card is a box of feedback, written as HTML and as plain text at once.
type card struct {
	look        look
	heading     string
	html, plain string
}

// say adds a paragraph, in which backquotes mark code.
func (c *card) say(format string, args ...any) {
	text := phrase.Say(format, args...)
	c.html += `<div style="margin-top:4px">` + proseHTML(text) + "</div>"
	c.plain += text + "\n"
}

// explain adds a paragraph for each of texts that is not empty.
func (c *card) explain(texts ...string) {
	for _, text := range texts {
		if text != "" {
			c.say("%s", text)
		}
	}
}

// listing adds text that keeps its lines and spaces.
func (c *card) listing(text string) {
	c.html += listingHTML(text)
	c.plain += indented(text)
}

// A tableRow has cells of prose. A marked row stands out.
type tableRow struct {
	cells  []string
	marked bool
}

// table adds rows under an optional header.
func (c *card) table(header []string, rows []tableRow) {
	var rich []markup.Row
	var plain strings.Builder
	columns := tabwriter.NewWriter(&plain, 0, 0, 2, ' ', 0)
	add := func(cells []string, row markup.Row) {
		for _, cell := range cells {
			row.Cells = append(row.Cells, proseHTML(cell))
		}
		rich = append(rich, row)
		_, _ = fmt.Fprintln(columns, strings.ReplaceAll(strings.Join(cells, "\t"), "`", ""))
	}
	if header != nil {
		add(header, markup.Row{Header: true})
	}
	for _, row := range rows {
		if row.marked {
			add(row.cells, markup.Row{Tint: string(lookWrong)})
		} else {
			add(row.cells, markup.Row{})
		}
	}
	_ = columns.Flush() // into a strings.Builder, which cannot fail
	c.html += markup.Table(rich)
	c.plain += indented(plain.String())
}

// show displays the card, along with any other forms of it.
func (c *card) show(forms map[string]any) {
	bundle := display.Bundle{
		"text/plain": c.heading + "\n" + strings.TrimSuffix(indented(c.plain), "\n"),
		"text/html":  markup.Box(string(c.look), "<b>"+proseHTML(c.heading)+"</b>"+c.html),
	}
	maps.Copy(bundle, forms)
	display.Show(bundle)
}

func proseHTML(text string) string {
	var b strings.Builder
	parts := strings.Split(text, "`")
	for i, part := range parts {
		if i%2 == 1 && i < len(parts)-1 {
			b.WriteString("<code>" + html.EscapeString(part) + "</code>")
			continue
		}
		if i%2 == 1 {
			b.WriteString("`") // nothing closes it
		}
		b.WriteString(markup.Text(part))
	}
	return b.String()
}

func listingHTML(text string) string {
	return `<pre style="margin:4px 0;background-color:transparent;white-space:pre-wrap;word-break:normal">` +
		html.EscapeString(strings.ReplaceAll(strings.TrimRight(text, "\n"), "\t", "    ")) + "</pre>"
}

func indented(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(strings.TrimRight("  "+line, " \n") + "\n")
	}
	return b.String()
}

// firstLines cuts text down to what fits on a card.
func firstLines(text string, most int) string {
	const mostRunes = 3000
	lines := strings.SplitN(strings.TrimRight(text, "\n"), "\n", most+1)
	if len(lines) > most {
		lines[most] = "…"
	}
	kept := []rune(strings.Join(lines, "\n"))
	if len(kept) > mostRunes {
		kept = append(kept[:mostRunes], '…')
	}
	return string(kept)
}

// quoted makes any value fit into a card's prose, as one short piece of code.
func quoted(v any) string {
	const longest = 160
	text := []rune(strings.NewReplacer("`", "ˋ", "\n", `\n`, "\t", `\t`).Replace(fmt.Sprint(v)))
	switch {
	case len(text) == 0:
		return "`\"\"`"
	case len(text) > longest:
		text = append(text[:longest], '…')
	}
	return "`" + string(text) + "`"
}

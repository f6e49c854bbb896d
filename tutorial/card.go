package tutorial

import (
	"fmt"
	"html"
	"maps"
	"strings"
	"text/tabwriter"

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

// A card is a box of feedback, written as HTML and as plain text at once. It uses
// inline styles only: an untrusted notebook loses every other kind.
type card struct {
	look        look
	heading     string
	html, plain string
}

// say adds a paragraph, in which backquotes mark code.
func (c *card) say(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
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

// folded adds a listing that the reader must click to see.
func (c *card) folded(summary, text string) {
	c.html += `<details style="margin-top:4px"><summary>` + proseHTML(summary) + "</summary>" + listingHTML(text) + "</details>"
	c.plain += summary + ":\n" + indented(text)
}

// A tableRow has cells of prose. A marked row stands out.
type tableRow struct {
	cells  []string
	marked bool
}

// table adds rows under an optional header.
func (c *card) table(header []string, rows []tableRow) {
	var rich, plain strings.Builder
	columns := tabwriter.NewWriter(&plain, 0, 0, 2, ' ', 0)
	write := func(tag string, row tableRow) {
		background := "transparent"
		if row.marked {
			background = "rgba(" + string(lookWrong) + ",0.25)"
		}
		fmt.Fprintf(&rich, `<tr style="background-color:%s">`, background)
		for _, cell := range row.cells {
			fmt.Fprintf(&rich, `<%s style="text-align:left;padding:1px 14px 1px 4px">%s</%[1]s>`, tag, proseHTML(cell))
		}
		rich.WriteString("</tr>")
		_, _ = fmt.Fprintln(columns, strings.ReplaceAll(strings.Join(row.cells, "\t"), "`", ""))
	}
	if header != nil {
		write("th", tableRow{cells: header})
	}
	for _, row := range rows {
		write("td", row)
	}
	_ = columns.Flush() // into a strings.Builder, which cannot fail
	c.html += `<table style="margin:4px 0;font-size:100%;table-layout:auto">` + rich.String() + "</table>"
	c.plain += indented(plain.String())
}

// show displays the card, along with any other forms of it.
func (c *card) show(forms map[string]any) {
	bundle := display.Bundle{
		"text/plain": c.heading + "\n" + strings.TrimSuffix(indented(c.plain), "\n"),
		"text/html": fmt.Sprintf(
			`<div style="border-left:5px solid rgb(%s);background-color:rgba(%[1]s,0.1);padding:6px 12px;line-height:1.4"><b>%s</b>%s</div>`,
			c.look, proseHTML(c.heading), c.html),
	}
	maps.Copy(bundle, forms)
	display.Show(bundle)
}

func proseHTML(text string) string {
	var b strings.Builder
	parts := strings.Split(html.EscapeString(text), "`")
	for i, part := range parts {
		if i%2 == 1 && i < len(parts)-1 {
			b.WriteString("<code>" + part + "</code>")
			continue
		}
		if i%2 == 1 {
			b.WriteString("`") // nothing closes it
		}
		// JupyterLab would typeset what stands between two bare dollar signs.
		b.WriteString(strings.ReplaceAll(part, "$", "<span>$</span>"))
	}
	return b.String()
}

func listingHTML(text string) string {
	return `<pre style="margin:4px 0;background-color:transparent;white-space:pre-wrap">` +
		html.EscapeString(strings.ReplaceAll(strings.TrimRight(text, "\n"), "\t", "    ")) + "</pre>"
}

func indented(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(strings.TrimRight("  "+line, " \n") + "\n")
	}
	return b.String()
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

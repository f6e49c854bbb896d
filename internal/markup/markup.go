// Package markup writes HTML that reads well wherever a notebook goes.
//
// Two sanitizers stand in the way. JupyterLab's, in a notebook that is not
// trusted, keeps most tags and inline styles. nbconvert's, which Lab's export
// uses by default, drops every style, and shows all but a few tags as raw markup:
// p, br, img, details and th are among those. So an output keeps to the
// tags that both allow, and must make sense without its styles.
package markup

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/phrase"
)

// Text escapes a user's text.
func Text(text string) string {
	// Jupyter would typeset what stands between two bare dollar signs.
	return strings.ReplaceAll(html.EscapeString(text), "$", "<span>$</span>")
}

// Box sets content off with a bar and a tint. The colour is "red,green,blue".
// The text keeps the theme's own colour.
func Box(colour, content string) string {
	return fmt.Sprintf(`<blockquote style="margin:0;padding:6px 12px;line-height:1.4;`+
		`border-left:5px solid rgb(%s);background-color:rgba(%[1]s,0.1)">%s</blockquote>`, colour, content)
}

// A Row is one line of a [Table].
type Row struct {
	Cells  []string // as HTML
	Header bool
	Tint   string // "red,green,blue", for a row that stands out
}

// Table sets rows in columns. Styles make a table of it, and where they are
// dropped it is a listing, aligned by spaces that the styles had hidden.
func Table(rows []Row) string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row.Cells {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], width(cell))
		}
	}
	var b strings.Builder
	b.WriteString(`<pre style="display:table;margin:4px 0;font-family:sans-serif;font-size:100%;line-height:1.4;` +
		`white-space:normal;word-break:normal;background-color:transparent">`)
	for _, row := range rows {
		tint := ""
		if row.Tint != "" {
			tint = ";background-color:rgba(" + row.Tint + ",0.25)"
		}
		fmt.Fprintf(&b, `<div style="display:table-row%s">`, tint)
		for i, cell := range row.Cells {
			if row.Header {
				cell = "<b>" + cell + "</b>"
			}
			fmt.Fprintf(&b, `<span style="display:table-cell;padding:1px 14px 1px 4px">%s</span>`, cell)
			if i < len(row.Cells)-1 {
				fmt.Fprintf(&b, `<span style="display:none">%*s</span>`, widths[i]-width(cell)+2, "")
			}
		}
		b.WriteString("</div>")
	}
	return b.String() + "</pre>"
}

var (
	tag          = regexp.MustCompile(`</?([a-zA-Z][\w-]*)[^>]*>`)
	portableTags = []string{"a", "abbr", "b", "blockquote", "code", "div", "em", "i", "li", "ol", "pre", "span", "strong", "table", "td", "tr", "ul"}
)

func width(content string) int {
	return phrase.Width(html.UnescapeString(tag.ReplaceAllString(content, "")))
}

// Check returns an error if a sanitizer would show some of content as raw markup.
func Check(content string) error {
	for _, match := range tag.FindAllStringSubmatch(content, -1) {
		if !slices.Contains(portableTags, match[1]) {
			return fmt.Errorf("a sanitized export shows <%s> as raw markup", match[1])
		}
	}
	return nil
}

// Data sets plain texts in a real table, which can be copied into a spreadsheet. The first row
// and column are headings. It has no th, which nbconvert's sanitizer would show as raw markup.
func Data(rows [][]string, note string) string {
	var b strings.Builder
	b.WriteString("<table>")
	for i, row := range rows {
		b.WriteString("<tr>")
		for j, text := range row {
			text = strings.ReplaceAll(Text(text), `\`, `<span>\</span>`) // \( begins a formula too
			if i == 0 || j == 0 {
				text = "<b>" + text + "</b>"
			}
			b.WriteString(`<td style="text-align:left;white-space:pre-wrap">` + text + "</td>")
		}
		b.WriteString("</tr>")
	}
	b.WriteString("</table>")
	if note != "" {
		b.WriteString("<div><i>" + Text(note) + "</i></div>")
	}
	return b.String()
}

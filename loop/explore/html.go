package explore

import (
	"fmt"
	"strings"

	"github.com/loopbook/loopbook/internal/markup"
	"github.com/loopbook/loopbook/internal/phrase"
)

// The tints are translucent and the text keeps the page's colour, so both themes
// work. A sanitized export drops the styles, and the report must read without them.
const (
	chipStyle   = "display:inline-block;margin:1px 2px;padding:0 5px;border-radius:4px;font-family:Menlo,Consolas,monospace;font-size:90%;white-space:pre;"
	steadyStyle = chipStyle + "border:1px solid rgba(128,128,128,0.15);background-color:rgba(128,128,128,0.15)"
)

// tints tell the lines that move apart, so that the eye can follow one from row to row.
var tints = [...]string{"0,114,178", "230,159,0", "0,158,115", "204,121,167", "86,180,233", "213,94,0"}

// MIMEBundle is how a notebook shows the report.
func (r *Report) MIMEBundle() map[string]any {
	text := r.String()
	if r.Failure != nil {
		text += "\n" + phrase.Say("To watch it: %s", r.hint())
	}
	return map[string]any{"text/html": r.html(), "text/plain": text}
}

func (r *Report) html() string {
	var b strings.Builder
	b.WriteString(`<div class="loopbook-report" style="line-height:1.6">`)
	fmt.Fprintf(&b, `<div><b>%s</b> %s</div>`, r.headline(), markup.Text(r.coverage()))
	for _, caveat := range r.caveats() {
		writeCallout(&b, "230,159,0", caveat, "")
	}
	p := newPrecedence(r.Orders)
	styles := p.styles()
	r.writeOrders(&b, styles)
	title := ""
	for _, fact := range r.facts(p) {
		if fact.title != title {
			title = fact.title
			fmt.Fprintf(&b, `<div style="margin-top:4px"><b>%s</b></div>`, title)
		}
		fmt.Fprintf(&b, `<div>%s</div>`, chips(fact.lines, styles, " "+fact.separator+" "))
	}
	verdict, detail := r.verdict()
	switch {
	case r.Failure != nil:
		writeCallout(&b, "213,94,0", "✗ "+verdict, detail)
		fmt.Fprintf(&b, `<div>%s</div>`, phrase.Say("To watch it: %s", "<code>"+r.hint()+"</code>"))
	case r.controlled():
		writeCallout(&b, "43,131,220", "✓ "+verdict, detail)
	default:
		writeCallout(&b, "128,128,128", verdict, detail)
	}
	return b.String() + `</div>`
}

func (r *Report) writeOrders(b *strings.Builder, styles map[string]string) {
	orders, more := r.shownOrders()
	if len(orders) == 0 {
		return
	}
	var rows []markup.Row
	for _, order := range orders {
		lines := chips(order.Lines, styles, hiddenBar)
		if order.Failed > 0 {
			lines += ` <b style="white-space:nowrap">✗ ` + order.failures() + `</b>`
		}
		rows = append(rows, markup.Row{Cells: []string{phrase.Number(order.Count) + "×", lines}})
	}
	if more != "" {
		rows = append(rows, markup.Row{Cells: []string{"", more}})
	}
	b.WriteString(markup.Table(rows))
}

// hiddenBar parts two chips where their borders have been dropped.
const hiddenBar = ` <span style="display:none">| </span>`

// styles marks the lines that change places, or that some runs lack.
func (p *precedence) styles() map[string]string {
	styles := map[string]string{}
	mark := func(text, border string) {
		if styles[text] == "" {
			styles[text] = fmt.Sprintf("%sborder:1px %s rgb(%s);background-color:rgba(%[3]s,0.25)", chipStyle, border, tints[len(styles)%len(tints)])
		}
	}
	for i, line := range p.lines {
		if p.moves(i) {
			mark(line.text, "solid")
		}
	}
	for _, text := range p.sometimes {
		mark(text, "dashed")
	}
	return styles
}

func chips(lines []string, styles map[string]string, separator string) string {
	texts := shown(lines)
	for i, text := range texts {
		if i >= min(len(lines), shownLines) {
			continue // our own words
		}
		style := styles[lines[i]]
		if style == "" {
			style = steadyStyle
		}
		texts[i] = fmt.Sprintf(`<code style="%s">%s</code>`, style, markup.Text(text))
	}
	return strings.Join(texts, separator)
}

func writeCallout(b *strings.Builder, colour, bold, plain string) {
	fmt.Fprintf(b, `<div style="margin:6px 0">%s</div>`, markup.Box(colour, "<b>"+markup.Text(bold)+"</b> "+markup.Text(plain)))
}

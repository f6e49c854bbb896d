package explore

import (
	"fmt"
	"html"
	"strings"

	"github.com/loopbook/loopbook/internal/phrase"
)

// Only inline styles survive in a notebook that is not trusted. The tints are
// translucent and the text keeps the page's colour, so both themes work.
const (
	chipStyle   = "display:inline-block;margin:1px 2px;padding:0 5px;border-radius:4px;font-family:Menlo,Consolas,monospace;font-size:12px;white-space:pre;"
	steadyStyle = chipStyle + "border:1px solid rgba(128,128,128,0.15);background-color:rgba(128,128,128,0.15)"
	cellStyle   = "padding:2px 8px 2px 0;vertical-align:baseline;max-width:none;"
)

// tints tell the lines that move apart, so that the eye can follow one from row to row.
var tints = [...]string{"0,114,178", "230,159,0", "0,158,115", "204,121,167", "86,180,233", "213,94,0"}

// MIMEBundle is how a notebook shows the report.
func (r *Report) MIMEBundle() map[string]any {
	return map[string]any{"text/html": r.html(), "text/plain": r.String()}
}

func (r *Report) html() string {
	var b strings.Builder
	// The classes keep Jupyter from reading a user's dollar signs as mathematics.
	b.WriteString(`<div class="loopbook-report tex2jax_ignore mathjax_ignore" style="line-height:1.6">`)
	fmt.Fprintf(&b, `<div><b>%s</b> %s</div>`, r.headline(), html.EscapeString(r.coverage()))
	for _, caveat := range r.caveats() {
		writeCallout(&b, "#e69f00", caveat, "")
	}
	p := newPrecedence(r.Orders)
	styles := p.styles()
	r.writeOrders(&b, styles)
	title := ""
	for _, fact := range p.facts() {
		if fact.title != title {
			title = fact.title
			fmt.Fprintf(&b, `<div style="margin-top:4px"><b>%s</b></div>`, title)
		}
		fmt.Fprintf(&b, `<div>%s</div>`, chips(fact.lines, styles, strings.Trim(fact.separator, "|")+" "))
	}
	verdict, detail := r.verdict()
	if r.Failure == nil {
		writeCallout(&b, "#2b83dc", "✓ "+verdict, detail)
	} else {
		writeCallout(&b, "#d55e00", "✗ "+verdict, detail)
		b.WriteString(`<div>To watch it: <code>tutorial.Show(program, explore.Replay(report.Failure.Schedule))</code></div>`)
	}
	return b.String() + `</div>`
}

func (r *Report) writeOrders(b *strings.Builder, styles map[string]string) {
	orders, more := r.shownOrders()
	if len(orders) == 0 {
		return
	}
	const row = `<tr style="background-color:transparent"><td style="` + cellStyle + `text-align:right;white-space:nowrap">%s</td>` +
		`<td style="` + cellStyle + `text-align:left">%s</td></tr>`
	b.WriteString(`<table style="margin:6px 0;font-size:13px;table-layout:auto">`)
	for _, order := range orders {
		lines := chips(order.Lines, styles, "")
		if order.Failed > 0 {
			lines += ` <b style="color:#d55e00;white-space:nowrap">✗ ` + order.failures() + `</b>`
		}
		fmt.Fprintf(b, row, phrase.Number(order.Count)+" ×", lines)
	}
	if more != "" {
		fmt.Fprintf(b, row, "", more)
	}
	b.WriteString(`</table>`)
}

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
		texts[i] = fmt.Sprintf(`<code style="%s">%s</code>`, style, html.EscapeString(text))
	}
	return strings.Join(texts, separator)
}

func writeCallout(b *strings.Builder, colour, bold, plain string) {
	fmt.Fprintf(b, `<div style="margin:6px 0;padding:2px 8px;border-left:4px solid %s"><b>%s</b> %s</div>`,
		colour, html.EscapeString(bold), html.EscapeString(plain))
}

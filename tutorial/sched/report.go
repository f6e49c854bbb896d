package sched

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/markup"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/sim/search"
)

// How much of a report is shown. Its fields hold the rest.
const (
	shownOrders = 8
	shownLines  = 24 // of one order
	lineWidth   = 60
)

// The colours of the boxes.
const (
	failed  = "213,94,0"
	doubted = "230,159,0"
	proved  = "43,131,220"
	unknown = "128,128,128"
)

// String is the report in plain text.
func (r *Report) String() string {
	if r.outcome == nil {
		return ""
	}
	lines := append([]string{r.sayHeadline() + " " + r.sayCoverage()}, r.sayCaveats()...)
	for _, row := range r.rows() {
		lines = append(lines, fmt.Sprintf("%7s  %s", row[0], row[1]))
	}
	for _, f := range r.outcome.Findings {
		lines = append(lines, "", search.Explain(f).String(), sayWatch(), "  "+r.replayLine(f))
	}
	if len(r.Failures) == 0 {
		lines = append(lines, r.sayNoFailure())
	}
	return strings.Join(lines, "\n")
}

// rows returns a count and an output for each of the commonest orders.
func (r *Report) rows() (rows [][2]string) {
	if len(r.Orders) == 1 && len(r.Orders[0].Lines) == 0 {
		return nil
	}
	for i, order := range r.Orders[:min(len(r.Orders), shownOrders)] {
		var parts []string
		for _, line := range order.Lines[:min(len(order.Lines), shownLines)] {
			parts = append(parts, phrase.Clip(phrase.OneLine(line), lineWidth))
		}
		if len(order.Lines) > shownLines {
			parts = append(parts, sayMoreLines(len(order.Lines)-shownLines))
		}
		rows = append(rows, [2]string{phrase.Number(order.Count) + "×", sayOrder(strings.Join(parts, " | "), len(parts), r.outcome.Orders[i].Stalled)})
	}
	if len(r.Orders) > shownOrders {
		rows = append(rows, [2]string{"", sayMoreOrders(len(r.Orders) - shownOrders)})
	}
	return rows
}

// MIMEBundle is how a notebook shows the report.
func (r *Report) MIMEBundle() map[string]any {
	if r.outcome == nil {
		return nil
	}
	found := []string{}
	for _, f := range r.Failures {
		found = append(found, string(f.Kind))
	}
	slices.Sort(found)
	return map[string]any{
		"text/plain": r.String(), "text/html": r.html(),
		"application/vnd.loopbook.explore+json": map[string]any{"schedules": r.Schedules, "complete": r.Complete, "found": found},
	}
}

func (r *Report) html() string {
	var b strings.Builder
	fmt.Fprintf(&b, `<div class="loopbook-report" style="line-height:1.6"><div><b>%s</b> %s</div>`, markup.Text(r.sayHeadline()), markup.Text(r.sayCoverage()))
	for _, caveat := range r.sayCaveats() {
		b.WriteString(markup.Box(doubted, markup.Text(caveat)))
	}
	var rows []markup.Row
	for _, row := range r.rows() {
		rows = append(rows, markup.Row{Cells: []string{row[0], markup.Text(row[1])}})
	}
	if rows != nil {
		b.WriteString(markup.Table(rows))
	}
	for _, f := range r.outcome.Findings {
		b.WriteString(markup.Box(failed, accountHTML(search.Explain(f), r.replayLine(f))))
	}
	if len(r.Failures) == 0 && r.Complete {
		b.WriteString(markup.Box(proved, "<b>✓ "+markup.Text(r.sayNoFailure())+"</b>"))
	} else if len(r.Failures) == 0 {
		b.WriteString(markup.Box(unknown, markup.Text(r.sayNoFailure())))
	}
	return b.String() + `</div>`
}

func accountHTML(a search.Account, replay string) string {
	var b strings.Builder
	fmt.Fprintf(&b, `<div><b>✗ %s</b></div><ul style="margin:2px 0">`, markup.Text(a.Headline))
	for _, fact := range a.Facts {
		if b.WriteString("<li>" + markup.Text(fact.Text)); fact.Line != "" {
			fmt.Fprintf(&b, `<br><code>%s</code>`, markup.Text(fact.Line))
		}
		b.WriteString("</li>")
	}
	b.WriteString("</ul>")
	for _, text := range []string{strings.Join(a.How, " "), a.Why} {
		if text != "" {
			fmt.Fprintf(&b, `<div>%s</div>`, markup.Text(text))
		}
	}
	fmt.Fprintf(&b, `<div>%s <code>%s</code></div>`, markup.Text(sayWatch()), markup.Text(replay))
	return b.String()
}

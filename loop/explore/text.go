package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
)

// How much of a report is shown. Its fields hold the rest.
const (
	shownOrders = 8
	shownLines  = 24 // of one order
	shownChains = 6
	shownCalls  = 6
	lineWidth   = 60
)

// String is the report in plain text.
func (r *Report) String() string {
	var b strings.Builder
	fmt.Fprintln(&b, r.headline(), r.coverage())
	for _, caveat := range r.caveats() {
		fmt.Fprintln(&b, caveat)
	}
	orders, more := r.shownOrders()
	for _, order := range orders {
		fmt.Fprintf(&b, "%7s  %s", phrase.Number(order.Count)+"×", strings.Join(shown(order.Lines), " | "))
		if order.Failed > 0 {
			fmt.Fprintf(&b, "  (%s)", order.failures())
		}
		b.WriteByte('\n')
	}
	if more != "" {
		fmt.Fprintf(&b, "%7s  %s\n", "", more)
	}
	for _, fact := range r.facts(newPrecedence(r.Orders)) {
		fmt.Fprintf(&b, "%s: %s\n", fact.title, strings.Join(shown(fact.lines), " "+fact.separator+" "))
	}
	verdict, detail := r.verdict()
	b.WriteString(strings.TrimSpace(verdict + " " + detail))
	return b.String()
}

func (r *Report) headline() string {
	if len(r.Orders) == 1 && len(r.Orders[0].Lines) == 0 {
		return phrase.Say("%s, no output.", phrase.Count(r.Schedules, "schedule"))
	}
	return fmt.Sprintf("%s, %s.", phrase.Count(r.Schedules, "schedule"), phrase.Count(len(r.Orders), "output order"))
}

func (r *Report) coverage() string {
	switch {
	case !r.controlled():
		return phrase.Text("Other orders may exist.")
	case r.cutShort:
		return phrase.Text("The search stopped at a run that did not end.")
	case !r.usesIO:
		return phrase.Text(`The program awaits no explore.IO, so nothing varies: a Sleep always takes the same time. Await explore.IO("name") wherever real I/O would be.`)
	case r.Complete:
		return phrase.Text("That covers everything: every order in which the I/O can finish, ties included.")
	}
	return phrase.Say("That is a sample (seed %d), so other orders may exist.", r.seed)
}

func (r *Report) caveats() (texts []string) {
	switch {
	case len(r.Uncontrolled) > 0:
		var influences []string
		for _, influence := range r.Uncontrolled {
			influences = append(influences, phrase.Shown(phrase.Text(influence)))
		}
		texts = append(texts, phrase.Say("explore did not control %s. It varies only how long each explore.IO takes, so these runs show what can happen, and not what must.",
			phrase.List(influences)))
		if slices.ContainsFunc(r.Uncontrolled, func(name string) bool { return strings.HasPrefix(name, influenceNames[host.MapOrder]) }) {
			texts = append(texts, phrase.Text("The map's order may do no harm, but explore cannot tell. To rule it out, range over slices.Sorted(maps.Keys(m))."))
		}
	case r.unsteady:
		texts = append(texts, phrase.Text("Do not trust this report: the same schedule gave two different results. "+
			"The program must make its variables afresh in each run, and use no random numbers, real time or goroutines."))
	case r.readsClock:
		texts = append(texts, phrase.Text("The program reads the loop's clock, so how long its I/O takes may matter, and not only the order in which it finishes."))
	case r.strayed:
		texts = append(texts, phrase.Text("The program's course depends on more than the order in which its I/O finishes, such as a reading of the clock."))
	}
	if r.warning != "" {
		texts = append(texts, phrase.Say("A run was warned: %s", phrase.Clip(phrase.OneLine(phrase.Shown(r.warning)), 300)))
	}
	return texts
}

// shownOrders picks the commonest orders, and the failure's in any case.
func (r *Report) shownOrders() (orders []Order, more string) {
	if len(r.Orders) == 1 && len(r.Orders[0].Lines) == 0 {
		return nil, ""
	}
	if len(r.Orders) <= shownOrders {
		return r.Orders, ""
	}
	orders = slices.Clone(r.Orders[:shownOrders])
	if r.Failure != nil {
		if i := slices.IndexFunc(r.Orders, func(o Order) bool { return slices.Equal(o.Lines, r.Failure.Lines) }); i >= shownOrders {
			orders[shownOrders-1] = r.Orders[i]
		}
	}
	return orders, phrase.Plural(len(r.Orders)-shownOrders, "and 1 more order", "and %s more orders")
}

func (o Order) failures() string {
	if o.Failed == o.Count {
		return phrase.Text("fails")
	}
	return phrase.Say("%s failed", phrase.Number(o.Failed))
}

func (r *Report) verdict() (verdict, detail string) {
	switch {
	case r.Failure != nil:
		return phrase.Say("%s of %s failed: %s.", phrase.Number(r.Failed), phrase.Number(r.Schedules),
			strings.TrimSuffix(phrase.Error(r.Failure.Err, 300), ".")), r.Failure.calls
	case r.Complete:
		return phrase.Text("No schedule fails."), ""
	}
	return phrase.Text("None of these schedules failed."), ""
}

// describeCalls tells a schedule by the calls that stand out in it.
func describeCalls(calls []call) string {
	if len(calls) == 0 {
		return ""
	}
	var unusual []string
	for i, c := range calls {
		if c.latency != usual {
			unusual = append(unusual, phrase.Say("call %d (%s in %s) takes %s", i+1,
				phrase.Clip(phrase.OneLine(c.name), lineWidth), phrase.Clip(phrase.OneLine(c.task.Name()), lineWidth), phrase.Duration(c.latency)))
		}
	}
	switch n := len(unusual); {
	case n == 0:
		return phrase.Say("It fails even when every I/O call takes %v.", usual)
	case n > shownCalls:
		unusual = append(unusual[:shownCalls], phrase.Plural(n-shownCalls, "1 more call differs", "%s more calls differ"))
	case n < len(calls):
		unusual = append(unusual, phrase.Say("the rest take %v", usual))
	}
	return phrase.Text(phrase.Say("In the smallest schedule that fails, %s.", phrase.List(unusual)))
}

// shown fits lines for display.
func shown(lines []string) []string {
	if len(lines) == 0 {
		return []string{phrase.Text("(no output)")}
	}
	var texts []string
	for _, line := range lines[:min(len(lines), shownLines)] {
		texts = append(texts, phrase.Clip(phrase.OneLine(line), lineWidth))
	}
	if len(lines) > shownLines {
		texts = append(texts, phrase.Plural(len(lines)-shownLines, "and 1 more line", "and %s more lines"))
	}
	return texts
}

// A fact is something that holds of the lines in all orders.
type fact struct {
	title, separator string
	lines            []string
}

func (r *Report) facts(p *precedence) (facts []fact) {
	if !r.controlled() {
		return nil
	}
	title := phrase.Text("Always in this order")
	if !r.Complete {
		title = phrase.Text("In this order in every schedule that was tried")
	}
	if p.clipped {
		title = phrase.Say("%s (of the first %d lines)", title, maxCompared)
	}
	chains := p.chains()
	for _, chain := range chains[:min(len(chains), shownChains)] {
		facts = append(facts, fact{title, "→", chain})
	}
	if len(p.sometimes) > 0 {
		facts = append(facts, fact{phrase.Text("Only in some runs"), "|", p.sometimes})
	}
	return facts
}

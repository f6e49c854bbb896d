package sched

// Each message is one format string, given to say. Those of a failure are in package search.

import (
	"slices"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
)

func say(format string, args ...any) string { return phrase.Say(format, args...) }

func sayWatch() string { return say("To watch it, run:") }

func sayProgress(schedules int) string {
	return say("Schedules tried so far: %s.", phrase.Number(schedules))
}

func sayMisfit() string {
	return phrase.Sprintf("This schedule does not fit the program, so the run took another course. If the program has changed, explore it again.")
}

func sayUnfinished() string {
	return phrase.Sprintf("The program had not ended at the limit of a run, and was stopped there.")
}

func (r *Report) sayHeadline() string {
	schedules, isSilent := phrase.Number(r.Schedules), !slices.ContainsFunc(r.Orders, func(o Order) bool { return len(o.Lines) > 0 })
	switch {
	case r.Schedules == 1 && isSilent:
		return say("1 schedule, no output.")
	case r.Schedules == 1:
		return say("1 schedule, 1 output order.")
	case isSilent:
		return say("%s schedules, no output.", schedules)
	case len(r.Orders) == 1:
		return say("%s schedules, 1 output order.", schedules)
	}
	return say("%s schedules, %s output orders.", schedules, phrase.Number(len(r.Orders)))
}

func (r *Report) sayCoverage() string {
	if r.Complete {
		return say("That is complete: any other differs only in ways that cannot matter.")
	}
	return say("That is not complete, so other orders may exist.")
}

func (r *Report) sayCaveats() (sentences []string) {
	o := r.outcome
	add := func(applies bool, sentence string) {
		if applies {
			sentences = append(sentences, sentence)
		}
	}
	calls := slices.DeleteFunc(slices.Clone(o.Uncontrolled), func(call string) bool { return call == "" })
	add(len(calls) > 0, say("The scheduler does not control what these calls do: %s.", strings.Join(calls[:min(len(calls), 5)], ", ")))
	add(len(calls) == 0 && len(o.Uncontrolled) > 0, say("The program waited for something that the scheduler does not control, such as real I/O or a goroutine outside it."))
	add(o.GaveUp, say("The search stopped at a real wait that did not end."))
	add(o.Cut, say("Some runs were stopped at their limit, so nothing is known of how they end."))
	add(o.Unsteady && len(o.Outer) > 0, say("The same schedule gave two results, so this report may be wrong. Each run finds what the last left in %s. "+
		"Declare that inside the function, or put the program under %%%%explore.", phrase.Clip(strings.Join(o.Outer, ", "), lineWidth)))
	add(o.Unsteady && len(o.Outer) == 0, say("The same schedule gave two results, so this report may be wrong. The function must make its state afresh each time."))
	add(o.Interrupted, say("The search ran out of time. With the option sched.Schedules it has no time limit."))
	if f := o.Excused; f != nil && !r.Found(Panic) {
		add(true, say("The program panics at %s if a goroutine is held up for %s. That is taken for a watchdog, and not for a bug.", f.Culprit.Pos, phrase.Duration(f.Stalled)))
	}
	return sentences
}

func (r *Report) sayNoFailure() string {
	if r.Complete {
		return say("No schedule has a deadlock, a leak, a data race or a panic.")
	}
	return say("None of these schedules has a deadlock, a leak, a data race or a panic.")
}

func sayOrder(output string, lines int, stalled time.Duration) string {
	if lines == 0 {
		output = say("(no output)")
	}
	if stalled > 0 {
		return say("%s  (seen only with a goroutine held up for %s or more)", output, phrase.Duration(stalled))
	}
	return output
}

func sayMoreLines(n int) string  { return say("… (%s more)", phrase.Number(n)) }
func sayMoreOrders(n int) string { return say("Orders that are not listed: %s.", phrase.Number(n)) }

package rt

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/loop"
)

// A Kind is a way for a cell to end early. It is also the word that reports it.
type Kind string

// The kinds of ending.
const (
	Panicked    Kind = "panic"
	Stale       Kind = "stale"
	Interrupted Kind = "interrupted"
	Exited      Kind = "exit"
	Fatal       Kind = "fatal error"
)

// An Ending says why and where a cell or a goroutine ended early.
type Ending struct {
	Kind    Kind
	Message string
	Value   any // of a panic
	Trace   Trace
	Others  []Trace // the other goroutines of a deadlock, the newest first

	Leftovers []Leftover // of a deadlock
}

// panicEnding must be called while the panic is still on the stack.
func panicEnding(recovered any) *Ending {
	value, trace := translate(recovered), traceback()
	if c, ok := recovered.(*carried); ok {
		trace = append(slices.Clip(c.trace), trace...)
	}
	if stale, ok := value.(*StaleError); ok {
		return &Ending{Kind: Stale, Message: stale.Why, Value: value, Trace: trace}
	}
	return &Ending{Kind: Panicked, Message: describe(value), Value: value, Trace: trace}
}

// describe words a panic's value as Go does, but shows a struct, not its address.
func describe(value any) string {
	switch value.(type) {
	case error, fmt.Stringer:
		return strings.TrimRight(fmt.Sprint(value), "\n")
	}
	switch t := reflect.TypeOf(value); {
	case t.Kind() > reflect.Complex128 && t.Kind() != reflect.String:
		return fmt.Sprintf("%#v", value)
	case t.PkgPath() != "":
		return fmt.Sprintf("%v(%#v)", t, value)
	}
	return fmt.Sprint(value)
}

// Report returns the whole ending as text.
func (e *Ending) Report() string {
	report := string(e.Kind)
	if e.Message != "" {
		report += ": " + e.Message
	}
	if e.Trace != nil {
		report += "\n\n" + e.Trace.String()
	}
	counts := map[string]int{}
	var places []string
	for _, other := range e.Others {
		place := other.String()
		if counts[place]++; counts[place] == 1 {
			places = append(places, place)
		}
	}
	for _, place := range slices.Sorted(slices.Values(places[:min(len(places), 5)])) {
		heading := "another goroutine waits at"
		if counts[place] > 1 {
			heading = fmt.Sprint(counts[place], " other goroutines wait at")
		}
		report += "\n\n" + heading + "\n" + place
	}
	return report
}

func (e *Ending) print() { _, _ = fmt.Fprintln(Stderr(), e.Report()) }

// A Trace lists the user's calls on a stack, innermost first.
type Trace []Call

// A Call is a line of a Trace. A recursion repeats it.
type Call struct {
	loop.Position
	Repeats int
}

func (t Trace) String() string {
	const head, tail = 16, 4
	var lines []string
	for i, call := range t {
		if skipped := len(t) - head - tail; skipped > 1 && i >= head && i < len(t)-tail {
			if i == head {
				lines = append(lines, fmt.Sprintf("... %d more calls ...", skipped))
			}
			continue
		}
		place := call.String()
		if call.Func != "" {
			place += " in " + call.Func
		}
		if call.Repeats > 0 {
			place += fmt.Sprintf(" (%d times)", call.Repeats+1)
		}
		lines = append(lines, place, "    "+cmp.Or(clip(strings.TrimSpace(call.Source)), "?"))
	}
	return strings.Join(lines, "\n")
}

func clip(line string) string {
	const most = 200
	if runes := []rune(line); len(runes) > most {
		return string(runes[:most]) + "..."
	}
	return line
}

package rt

import (
	"cmp"
	"reflect"
	"regexp"
	"runtime/metrics"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// A census is what the runtime says of all that could wake a cell. It rests on no
// list of library calls: whatever a library sets going is a goroutine or a timer.
type census struct {
	goroutines []machine.Goroutine // the newest first, roughly
	timers     []machine.Timer
	onTimer    map[uint64]bool // the goroutines that wait for one of them
}

var (
	ownPackage = reflect.TypeFor[Site]().PkgPath()
	module     = strings.TrimSuffix(ownPackage, "kernel/rt")

	// bystander matches the functions whose goroutines and timers go on beside a
	// stuck cell, and never wake it. Whatever it does not know counts as alive.
	bystander = regexp.MustCompile(`^` + regexp.QuoteMeta(module) + `(kernel/worker\.|internal/(python|shell)\.|loop.*(?i:watchdog)|tutorial.*(?i:liveView))` +
		`|^os/signal\.Notify\.|^testing\.\(\*M\)\.startAlarm`)
)

// pendingTimers returns the timers that could wake a cell, if it can find out.
func pendingTimers() (timers []machine.Timer, known bool) {
	timers, known = machine.Timers()
	verdicts := map[string]bool{} // there may be a million timers, but they have few owners
	return slices.DeleteFunc(timers, func(t machine.Timer) bool {
		if _, found := verdicts[t.Owner]; !found {
			verdicts[t.Owner] = bystander.MatchString(t.Owner)
		}
		return verdicts[t.Owner]
	}), known
}

func takeCensus() (c census, known bool) {
	c.goroutines = slices.DeleteFunc(machine.Goroutines(), func(g machine.Goroutine) bool {
		return bystander.MatchString(g.Creator) && !g.IsIn(machine.Interprets)
	})
	c.timers, known = pendingTimers()
	slices.SortFunc(c.goroutines, func(a, b machine.Goroutine) int { return cmp.Compare(b.ID, a.ID) })
	c.onTimer = map[uint64]bool{}
	for _, timer := range c.timers {
		for _, id := range timer.Waiters {
			c.onTimer[id] = true
		}
	}
	return c, known
}

// An activity is what a goroutine is doing, as the user is told.
type activity string

const (
	asleep         activity = "" // only another goroutine can wake it
	running        activity = "running"
	awaitingTimer  activity = "waiting for a timer"
	awaitingIO     activity = "waiting for the network or a pipe"
	awaitingOS     activity = "in a system call"
	awaitingSignal activity = "waiting for a signal"
	awaitingUser   activity = "waiting for you to type"
)

func (c census) activityOf(g machine.Goroutine) activity {
	switch {
	case g.IsIn(ownPackage + ".(*keyboard).read"):
		return awaitingUser
	case g.State == machine.Running, g.IsIn(module + "kernel/worker."): // its output is held up
		return running
	case g.IsIn(module + "internal/shell."): // a program of the cell's is
		return running
	case g.State == machine.Sleeping, c.onTimer[g.ID]:
		return awaitingTimer
	case g.State == machine.AwaitingIO:
		return awaitingIO
	case g.State == machine.CallingOS:
		return awaitingOS
	case g.Creator == "os/signal.NotifyContext":
		return awaitingSignal
	}
	return asleep
}

func (c census) allAsleep() bool {
	return len(c.timers) == 0 && !signalIsAwaited() && !cleanupIsDue() &&
		!slices.ContainsFunc(c.goroutines, func(g machine.Goroutine) bool { return c.activityOf(g) != asleep })
}

// cleanupIsDue reports whether a cleanup or a finalizer has been queued, and has not ended.
func cleanupIsDue() bool {
	counts := []metrics.Sample{
		{Name: "/gc/cleanups/executed:cleanups"}, {Name: "/gc/cleanups/queued:cleanups"},
		{Name: "/gc/finalizers/executed:finalizers"}, {Name: "/gc/finalizers/queued:finalizers"},
	}
	metrics.Read(counts)
	return counts[0].Value.Uint64() < counts[1].Value.Uint64() || counts[2].Value.Uint64() < counts[3].Value.Uint64()
}

// cell returns the goroutine on which a cell stands: its main one, or the
// coroutine that this has resumed, if only one can be that.
func (c census) cell(main uint64) (g machine.Goroutine, found bool) {
	var resumed []machine.Goroutine
	for _, other := range c.goroutines {
		if other.ID == main {
			g, found = other, true
		} else if other.IsCoroutine() && other.State != machine.Suspended {
			resumed = append(resumed, other)
		}
	}
	if g.State == machine.Suspended && len(resumed) == 1 {
		return resumed[0], true
	}
	return g, found
}

// traceOf is traceback for another goroutine, which must not be running.
func traceOf(g machine.Goroutine) (trace Trace) {
	for registers := range g.InterpretedCalls() {
		trace = trace.from(siteIn(registers))
	}
	return trace
}

// countGoroutines counts those that cells started, or that run a cell's code. A
// profile has their labels, and costs far less than a census.
func countGoroutines() (count int) {
	var profile strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // a Builder cannot fail
	_, records, _ := strings.Cut(profile.String(), "\n")
	for record := range strings.SplitSeq(records, "\n\n") {
		if strings.Contains(record, `"`+labelKey+`":`) || strings.Contains(record, machine.Interprets) {
			number, _, _ := strings.Cut(record, " ")
			n, _ := strconv.Atoi(number)
			count += n
		}
	}
	return count
}

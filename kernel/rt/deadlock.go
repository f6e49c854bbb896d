package rt

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/loopbook/loopbook/kernel/rt/machine"
)

const deadlockMessage = "all goroutines are asleep - deadlock!"

const (
	lookInterval = 25 * time.Millisecond
	// The timers are read while goroutines run, so one look could be deceived.
	looksToConfirm = 3
	// A census stops the world. This pause for each goroutine keeps its cost small.
	pausePerGoroutine = 100 * time.Microsecond
)

// patience is how long a cell waits in one place before the user is told.
var patience = 5 * time.Second

// wakings counts the waits that have ended.
var wakings atomic.Int64

// A watch looks for a deadlock while a cell runs. The runtime cannot: to it, the
// kernel's own goroutines are always alive.
type watch struct {
	scope   *Scope
	wakings int64

	movedAt, lookedAt time.Time
	nextNotice        time.Time
	noticed           bool
	suspicions        int // looks in a row that found all asleep
}

func newWatch(s *Scope) *watch {
	w := &watch{scope: s, wakings: wakings.Load()}
	w.sawMove()
	return w
}

func (w *watch) sawMove() {
	w.movedAt, w.lookedAt, w.nextNotice, w.suspicions = time.Now(), time.Now(), time.Now().Add(patience), 0
}

// look is called every lookInterval. It returns the deadlock, once it is certain.
func (w *watch) look() *Ending {
	if w.scope.moved.Swap(false) {
		w.sawMove()
		return nil
	}
	if !w.noticed && !w.scope.isStopped() && time.Now().After(w.nextNotice) {
		w.noticed = w.sayStillWaiting()
		w.nextNotice = time.Now().Add(max(patience, censusPause()))
	}
	// The longer a wait has been sound, the less often it is looked at.
	if w.suspicions == 0 && time.Since(w.lookedAt) < max(censusPause(), min(time.Since(w.movedAt)/4, time.Second)) {
		return nil
	}
	c, stuck := w.findAllAsleep()
	if w.lookedAt = time.Now(); !stuck {
		w.suspicions = 0
		return nil
	}
	if w.suspicions++; w.suspicions < looksToConfirm {
		runtime.GC() // a cleanup or a finalizer may yet wake someone
		return nil
	}
	w.suspicions = 0
	ending := c.deadlock(w.scope.main.Load())
	ending.Leftovers = w.scope.leftovers()
	return ending
}

func censusPause() time.Duration { return time.Duration(runtime.NumGoroutine()) * pausePerGoroutine }

func (w *watch) findAllAsleep() (c census, stuck bool) {
	admitEverywhere()
	before := w.wakings
	if w.wakings = wakings.Load(); w.wakings != before {
		return c, false
	}
	if timers, known := pendingTimers(); !known || len(timers) > 0 {
		return c, false
	}
	c, known := takeCensus()
	cell, begun := c.cell(w.scope.main.Load())
	return c, known && begun && !idlesForever(cell) && c.allAsleep() && wakings.Load() == before
}

// idlesForever reports whether g is an event loop that was asked to wait until Stop.
func idlesForever(g machine.Goroutine) bool {
	return g.Calls("RunForever") && strings.HasPrefix(g.Innermost(), module+"loop")
}

func (c census) deadlock(main uint64) *Ending {
	cell, _ := c.cell(main)
	ending := &Ending{Kind: Fatal, Message: deadlockMessage, Trace: traceOf(cell)}
	for _, g := range c.goroutines {
		if g.ID != cell.ID && g.State != machine.Suspended {
			if trace := traceOf(g); trace != nil {
				ending.Others = append(ending.Others, trace)
			}
		}
	}
	return ending
}

// sayStillWaiting tells the user of a wait that has no end of its own, as a sleep
// or a prompt has, and reports whether it did.
func (w *watch) sayStillWaiting() bool {
	main := w.scope.main.Load()
	if timers, _ := pendingTimers(); slices.ContainsFunc(timers, func(t machine.Timer) bool { return slices.Contains(t.Waiters, main) }) {
		return false
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // see InterpretedCalls
	c, _ := takeCensus()
	cell, found := c.cell(main)
	if own := c.activityOf(cell); !found || own == running || own == awaitingTimer || own == awaitingUser || idlesForever(cell) {
		return false
	}
	alive := c.describeAlive(cell)
	if alive == nil {
		return false
	}
	notice := fmt.Sprintf("After %v the cell is still waiting", patience)
	if trace := traceOf(cell); trace != nil {
		notice += " at\n" + trace.String()
	}
	_, _ = fmt.Fprintf(Stderr(), "%s\nIt may yet go on, because there is:\n  %s\n", notice, strings.Join(alive, "\n  "))
	return true
}

// describeAlive returns a line for each sort of thing that is not asleep.
func (c census) describeAlive(cell machine.Goroutine) (lines []string) {
	const most = 8
	counts := map[string]int{}
	for _, g := range c.goroutines {
		if doing := c.activityOf(g); doing != asleep {
			line := fmt.Sprintf("%s, %s", introduce(g, cell), doing)
			if counts[line]++; counts[line] == 1 {
				lines = append(lines, line)
			}
		}
	}
	for i, line := range lines {
		if counts[line] > 1 {
			lines[i] = fmt.Sprintf("%s (%d of them)", line, counts[line])
		}
	}
	if len(lines) > most {
		lines = append(lines[:most], "and more goroutines")
	}
	if signalIsAwaited() {
		lines = append(lines, "a channel that signal.Notify may send on")
	}
	var delays []time.Duration
	for _, timer := range c.timers {
		if timer.Waiters == nil && timer.Owner != "" && !isPollTimer(timer) {
			delays = append(delays, timer.In)
		}
	}
	if delays != nil {
		lines = append(lines, fmt.Sprint("a timer or a deadline, due in ", max(slices.Min(delays), 0).Round(100*time.Millisecond)))
	}
	return lines
}

func isPollTimer(t machine.Timer) bool { return t.Owner == ownPackage+".raisePolls" }

func introduce(g, cell machine.Goroutine) string {
	if g.ID == cell.ID {
		return "the cell's own call"
	}
	if g.State != machine.Running {
		if trace := traceOf(g); trace != nil {
			return fmt.Sprint("a goroutine at ", trace[0].Position)
		}
	}
	if g.IsIn(machine.Interprets) || strings.HasPrefix(g.Creator, module) {
		return "a goroutine"
	}
	directory := strings.LastIndex(g.Creator, "/") + 1
	name, _, _ := strings.Cut(g.Creator[directory:], ".")
	return "a goroutine of package " + g.Creator[:directory] + name
}

package explore

import (
	"slices"

	"github.com/loopbook/loopbook/loop"
)

// A Report is what [Run] found. As a cell's last expression it shows itself.
type Report struct {
	Schedules int // how many were tried
	// Complete says that these were all: every order in which the I/O calls and
	// the program's timers can finish, one by one or together, of a program
	// that was seen to depend on nothing else.
	Complete bool
	// Uncontrolled names what else the program used: goroutines, loop.Blocking, real
	// timers, the real time, random numbers, the order of a map, a select, real I/O.
	// In compiled code only the first two can be seen.
	Uncontrolled []string
	Orders       []Order  // the distinct outputs, the commonest first
	Failed       int      // how many schedules ended in an error
	Failure      *Failure // the smallest of them, or nil

	program    loop.Coro
	name       string
	cutShort   bool
	seed       int
	usesIO     bool
	readsClock bool   // so it can tell more of the latencies than their order
	unsteady   bool   // one schedule gave two results
	strayed    bool   // a run did not take the course that its latencies were chosen for
	warning    string // the loop's latest
}

// An Order is one output that the program can have.
type Order struct {
	Lines    []string
	Count    int      // how many schedules printed it
	Failed   int      // how many of those ended in an error
	Schedule Schedule // the first of them, for [Replay]
}

// A Failure is a run that ended in an error: the program's own, a panic, a
// deadlock, or a task's that nobody retrieved. Its schedule is the smallest that
// was found: it has the fewest calls that take other than 10ms, by the least.
type Failure struct {
	Err      error
	Schedule Schedule // for [Replay]
	Lines    []string // what the run printed

	calls string // the schedule in words
}

func (r *Report) controlled() bool { return len(r.Uncontrolled) == 0 && !r.unsteady }

// Always reports whether every schedule that was tried printed these lines, in
// this order. Other lines may come between them. It is false if the schedules
// alone did not decide what the program does.
func (r *Report) Always(lines ...string) bool {
	if !r.controlled() {
		return false
	}
	for _, order := range r.Orders {
		rest := order.Lines
		for _, line := range lines {
			i := slices.Index(rest, line)
			if i < 0 {
				return false
			}
			rest = rest[i+1:]
		}
	}
	return true
}

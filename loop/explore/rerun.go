package explore

import (
	"fmt"
	"hash/crc32"
	"sync"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// Replay is the option that repeats the report's failure. If there is none, as
// after the fault is fixed, every call takes 10ms.
func (r *Report) Replay() loop.Option {
	if r.Failure == nil {
		return Replay(nil)
	}
	return Replay(r.Failure.Schedule)
}

// A report cannot know what its program or itself is called, or whether they
// have names at all. So the line that it offers finds both by an ID.
var shownFailures sync.Map // ID → rerun

type rerun struct {
	program  loop.Coro
	schedule Schedule
}

// Rerun returns the program and the schedule of a failure that a report has
// shown in a notebook. The report gives the line to paste:
//
//	tutorial.Show(explore.Rerun("5f1d0c3a"))
func Rerun(id string) (loop.Coro, loop.Option) {
	if r, found := shownFailures.Load(id); found {
		return r.(rerun).program, Replay(r.(rerun).schedule)
	}
	return func(*loop.Task) error {
		return phrase.Errorf("explore: no report has shown failure %q since the kernel started: run the cell with explore.Run, and paste its line", id)
	}, Replay(nil)
}

// hint returns that line. The same failure has the same ID after a restart.
func (r *Report) hint() string {
	f := r.Failure
	id := fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Append(nil, r.name, f.Err, f.Schedule, f.Lines)))
	shownFailures.Store(id, rerun{r.program, f.Schedule})
	return fmt.Sprintf("tutorial.Show(explore.Rerun(%q))", id)
}

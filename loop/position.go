package loop

import (
	"fmt"

	"github.com/loopbook/loopbook/internal/host"
)

// Caller returns the innermost line of the user's code that led to this call:
// a cell's line in a notebook, and otherwise the first outside package loop and
// those below it. It is the zero Position if there is none.
func Caller() Position { return host.Caller() }

// noteOrigin remembers where the task was spawned, for warnings. Finding a line
// costs more than a whole short task, so only a loop's first tasks do it.
func (t *Task) noteOrigin() {
	const noted = 32
	if t.id > noted {
		t.origin = nil
	} else if p := Caller(); p.Line != 0 {
		t.origin = new(p)
	}
}

// introduce names the task at the start of a warning.
func (t *Task) introduce() string {
	if t.origin == nil {
		return t.String()
	}
	return fmt.Sprintf("%v, spawned at %v,", t, t.origin)
}

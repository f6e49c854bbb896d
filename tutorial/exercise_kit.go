package tutorial

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loopbook/loopbook/loop"
)

// What the course's own exercises are made with.

// errOutOfOrder is how a job fails when a check wants it to.
var errOutOfOrder = errors.New("out of order")

// edited returns code with each old text replaced once by the new one after it.
// It turns a solution into a typical mistake.
func edited(code string, oldAndNew ...string) string {
	for pair := range slices.Chunk(oldAndNew, 2) {
		code = strings.Replace(code, pair[0], pair[1], 1)
	}
	return code
}

// A diary is a check's own record of what happened. An answer cannot write in
// it, so printing the expected lines gains nothing.
type diary []string

func (d *diary) note(format string, args ...any) { *d = append(*d, fmt.Sprintf(format, args...)) }

func (d diary) has(entry string) bool { return slices.Contains(d, entry) }

// job waits for latency and returns err. It notes how it starts and ends.
func (d *diary) job(name string, latency time.Duration, err error) loop.Coro {
	return func(t *loop.Task) error {
		d.note("%s starts", name)
		if err := t.Await(loop.Sleep(latency)); err != nil {
			d.note("%s is cancelled", name)
			return err
		}
		d.note("%s ends", name)
		return err
	}
}

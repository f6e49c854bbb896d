package trial

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// ErrOutOfOrder is for a job to fail with, when a check wants it to.
var ErrOutOfOrder = errors.New("out of order")

// A Diary is a check's own record of what happened. An answer cannot write in
// it, so printing the expected lines gains nothing.
type Diary struct {
	tr *Trial

	mu      sync.Mutex // an answer may call from goroutines
	entries []string
}

// NewDiary returns an empty diary.
func (tr *Trial) NewDiary() *Diary { return &Diary{tr: tr} }

// Note adds an entry.
func (d *Diary) Note(format string, args ...any) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.entries = append(d.entries, fmt.Sprintf(format, args...))
}

// Entries returns what has been noted so far, in order.
func (d *Diary) Entries() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.entries)
}

// Has reports whether entry has been noted.
func (d *Diary) Has(entry string) bool { return slices.Contains(d.Entries(), entry) }

// Job returns a coroutine that waits for latency and returns err. It notes
// "NAME starts", and then "NAME ends" or "NAME is cancelled". It fails the check
// if it is started twice, or on another loop than that of [Trial.Run].
func (d *Diary) Job(name string, latency time.Duration, err error) loop.Coro {
	return loop.Named(name, func(t *loop.Task) error {
		if t.Value(d.tr) == nil {
			d.tr.Suspect(true, "`loop.Run` starts a loop of its own. Inside a task, use `t.Await`.")
			d.tr.record(Failure{Problem: phrase.Say("`%s` was started on a second loop.", name)})
			return nil // that loop would report a panic as its own
		}
		if d.Has(name + " starts") {
			d.tr.Fail("`%s` was started twice.", name)
		}
		d.Note("%s starts", name)
		if err := t.Await(loop.Sleep(latency)); err != nil {
			d.Note("%s is cancelled", name)
			return err
		}
		d.Note("%s ends", name)
		return err
	})
}

// atAnswersLine names the learner's line that led to this call, if one did.
func atAnswersLine() string {
	if p := loop.Caller(); p.Source != "" {
		return phrase.Say(" at %v", p)
	}
	return ""
}

// CancelAfter runs c on the awaiting task, cancels it after d, and returns what
// c returns. Unlike loop.WaitFor, it does not turn that into a timeout.
func CancelAfter(d time.Duration, c loop.Coro) loop.Coro {
	return func(t *loop.Task) error {
		timer := t.Loop().CallLater(d, func() { t.Cancel() })
		err := t.Await(c)
		if !timer.Cancel() {
			t.Uncancel()
		}
		return err
	}
}

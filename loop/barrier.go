package loop

import (
	"fmt"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/observer"
)

// A Barrier holds tasks back until enough of them have arrived, lets those go
// together, and then begins again. It is for the tasks of one loop.
type Barrier struct {
	parties, arrived int
	phase            phase
	waiting          waitList
	tag              observer.Tag
}

type phase uint8

const (
	filling   phase = iota
	draining        // those who arrived are leaving
	resetting       // the same, with an error
	broken
)

// NewBarrier returns a barrier for so many tasks at a time.
func NewBarrier(parties int) *Barrier {
	if parties < 1 {
		panic(phrase.Sprintf("loop: NewBarrier needs one or more parties, and got %d", parties))
	}
	return &Barrier{parties: parties}
}

// Wait is a [Coro] that waits until all the parties have arrived. The last does
// not yield. A task that is cancelled meanwhile no longer counts.
func (b *Barrier) Wait(t *Task) error {
	_, err := b.Arrive(t)
	return err
}

// Arrive is Wait as an [Async]. Its result is how many were there before, so
// the last to arrive gets one less than the parties.
func (b *Barrier) Arrive(t *Task) (int, error) {
	if !t.isCaller() {
		return 0, t.misused()
	}
	if b.parties == 0 {
		t.refuse(phrase.Sprintf("this Barrier has no parties"), phrase.Sprintf("make one with loop.NewBarrier"))
	}
	if err := b.waitWhile(t, func() bool { return b.phase == draining || b.phase == resetting }); err != nil {
		return 0, err
	}
	if b.phase == broken {
		return 0, t.atOnce(ErrBrokenBarrier)
	}

	index := b.arrived
	b.arrived++
	changed(b, trace.Arrived, t)
	defer b.leave(t)
	if b.arrived == b.parties {
		b.phase = draining
		b.waiting.wakeAll()
	}
	if err := b.waitWhile(t, func() bool { return b.phase == filling }); err != nil {
		return 0, err
	}
	if b.phase != draining {
		return 0, ErrBrokenBarrier
	}
	return index, nil
}

// waitWhile waits as on a Condition. It needs no lock, as nothing pauses while it would be held.
func (b *Barrier) waitWhile(t *Task, closed func() bool) error {
	for closed() {
		if _, err := b.waiting.wait(t, trace.ForBarrier, b); err != nil {
			b.waiting.wake(1)
			return err
		}
	}
	return nil
}

func (b *Barrier) leave(t *Task) {
	if b.arrived--; b.arrived == 0 && b.phase != broken {
		b.phase = filling
	}
	changed(b, trace.Left, t)
	if b.arrived == 0 {
		b.waiting.wakeAll()
	}
}

// Reset makes the barrier as good as new. Those who wait get [ErrBrokenBarrier].
func (b *Barrier) Reset() {
	if b.phase = filling; b.arrived > 0 {
		b.phase = resetting
	}
	changed(b, trace.Cleared, nil)
	b.waiting.wakeAll()
}

// Abort gives [ErrBrokenBarrier] to those who wait, and to all who come until Reset.
func (b *Barrier) Abort() {
	b.phase = broken
	changed(b, trace.Closed, nil)
	b.waiting.wakeAll()
}

// Waiting counts the tasks that wait for the barrier to fill.
func (b *Barrier) Waiting() int {
	if b.phase != filling {
		return 0
	}
	return b.arrived
}

// Broken reports whether the barrier has been aborted.
func (b *Barrier) Broken() bool { return b.phase == broken }

// String says how full the barrier is.
func (b Barrier) String() string {
	if b.Broken() {
		return "Barrier: broken"
	}
	return fmt.Sprintf("Barrier: %d of %d waiting", b.Waiting(), b.parties)
}

func (b *Barrier) state(l *EventLoop) trace.Object {
	return trace.Object{Kind: trace.Barrier, ID: l.hooks.observer.Number(&b.tag), Level: b.arrived, Capacity: b.parties, Closed: b.Broken()}
}

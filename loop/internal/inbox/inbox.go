// Package inbox is the way into a loop for other goroutines. A loop's state has
// no lock, because one goroutine at a time owns it. The others post calls.
package inbox

import (
	"sync"
	"sync/atomic"

	"github.com/loopbook/loopbook/internal/goroutine"
)

// An Inbox holds the calls that wait for a loop's next turn. Any goroutine may use it.
type Inbox struct {
	owner   atomic.Uintptr // the goroutine that runs the loop, or 0
	holds   atomic.Int64
	pending atomic.Bool // there are calls
	wakeup  chan struct{}

	mu    sync.Mutex
	calls []func()
}

// New returns an empty inbox with no owner.
func New() *Inbox { return &Inbox{wakeup: make(chan struct{}, 1)} }

// Acquire makes the caller the loop's owner, unless it has one.
func (in *Inbox) Acquire() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.owner.CompareAndSwap(0, goroutine.ID())
}

// Release gives the loop up. Calls that came too late for the owner run first,
// so that they keep their place before later ones.
func (in *Inbox) Release() {
	in.mu.Lock()
	defer in.mu.Unlock()
	defer in.owner.Store(0)
	for _, call := range in.take() {
		call()
	}
}

// Owned reports whether the loop has an owner.
func (in *Inbox) Owned() bool { return in.owner.Load() != 0 }

// IsOwner reports whether the caller owns the loop.
func (in *Inbox) IsOwner() bool { return in.owner.Load() == goroutine.ID() }

// Post leaves call for the loop's owner. If there is none, the caller becomes
// that for a moment, and runs call itself.
func (in *Inbox) Post(call func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.owner.CompareAndSwap(0, goroutine.ID()) {
		defer in.owner.Store(0)
		call()
		return
	}
	in.calls = append(in.calls, call)
	in.pending.Store(true)
	in.wake()
}

// Pending reports whether calls have been posted.
func (in *Inbox) Pending() bool { return in.pending.Load() }

// Deliver runs the calls that have been posted. It is for the owner.
func (in *Inbox) Deliver() {
	if !in.Pending() {
		return
	}
	in.mu.Lock()
	calls := in.take()
	in.mu.Unlock()
	for _, call := range calls {
		call()
	}
}

// Hold announces a call, until release is called once or more.
func (in *Inbox) Hold() (release func()) {
	in.holds.Add(1)
	return sync.OnceFunc(func() {
		in.holds.Add(-1)
		in.wake()
	})
}

// Holds counts the holds that have not been released.
func (in *Inbox) Holds() int { return int(in.holds.Load()) }

// Expecting reports whether a call has come or is announced. It reads the holds
// first, because a goroutine posts first and releases its hold afterwards.
func (in *Inbox) Expecting() bool { return in.Holds() > 0 || in.Pending() }

// Wakeup returns a channel that is ready after a post or a release.
func (in *Inbox) Wakeup() <-chan struct{} { return in.wakeup }

func (in *Inbox) wake() {
	select {
	case in.wakeup <- struct{}{}:
	default:
	}
}

// take empties the inbox. The caller holds in.mu.
func (in *Inbox) take() []func() {
	calls := in.calls
	in.calls = nil
	in.pending.Store(false)
	return calls
}

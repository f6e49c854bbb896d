package worker

import (
	"sync"
	"sync/atomic"

	"github.com/loopbook/loopbook/tutorial/display"
)

// The names of the two streams.
const (
	Stdout = "stdout"
	Stderr = "stderr"
)

// An Output takes what cells print and show. Its methods are called one at a
// time, in the order written. While one blocks, so do the cell's writes.
type Output interface {
	// Stream takes text for Stdout or Stderr. It may end in the middle of a character.
	Stream(name, text string)
	display.Sink
}

// A relay passes output to the Output of the moment.
type relay struct {
	target atomic.Pointer[Output]
	mu     sync.Mutex
}

func (r *relay) swap(o Output) (previous Output) {
	if old := r.target.Swap(&o); old != nil {
		return *old
	}
	return nil
}

func (r *relay) do(f func(Output)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if o := r.target.Load(); o != nil && *o != nil {
		f(*o)
	}
}

func (r *relay) stream(name, text string) { r.do(func(o Output) { o.Stream(name, text) }) }

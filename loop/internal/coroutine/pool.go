package coroutine

import (
	"runtime"
	"sync/atomic"

	"github.com/loopbook/loopbook/internal/goroutine"
	"github.com/loopbook/loopbook/internal/host"
)

// maxIdle bounds the goroutines that a pool keeps for later coroutines.
const maxIdle = 256

// Goroutines counts those that all pools have made, to tell them from the user's.
var Goroutines atomic.Uint64

// A Pool holds the goroutines of one loop's coroutines.
type Pool struct {
	// Successor is called as a coroutine yields. It returns a started one to
	// resume in its place, or nil to go back to the caller of Resume.
	Successor func() *Coroutine

	main    context // the caller of Resume
	current *Coroutine
	idle    []*worker
	run     int // counts the calls of Open
	owner   any
}

// Open begins a run. The coroutines that it resumes pass to the host's owner.
func (p *Pool) Open(owner any) { p.run, p.owner = p.run+1, owner }

// Close ends a run, and the goroutines that are idle.
func (p *Pool) Close() {
	for _, w := range p.idle {
		p.main.join(&w.context)
	}
	p.idle = nil
}

// Start makes body the function of c, and resumes it. Once body is over, however
// that came about, ended is called on the goroutine that resumed it.
func (p *Pool) Start(c *Coroutine, body, ended func()) {
	var w *worker
	if last := len(p.idle) - 1; last >= 0 {
		w, p.idle = p.idle[last], p.idle[:last]
	} else {
		w = &worker{pool: p, run: p.run}
		Goroutines.Add(1)
		w.start(w.serve)
	}
	c.worker, c.body, c.ended, w.state, w.killed = w, body, ended, busy, false
	c.Resume()
}

// resume reports whether the last coroutine that ran ended by runtime.Goexit.
func (p *Pool) resume(c *Coroutine) (exited bool) {
	p.current = c
	p.main.switchTo(&c.worker.context)
	c = p.current
	w := c.worker
	if w.state == busy {
		return false
	}

	ended := c.ended
	c.goroutine.Store(0)
	c.worker, c.body, c.ended = nil, nil, nil
	switch exited = w.state == exiting; {
	case exited:
		p.joinExiting(w)
	case len(p.idle) < maxIdle:
		p.idle = append(p.idle, w)
	default:
		p.main.join(&w.context)
	}
	ended()
	return exited
}

func (p *Pool) joinExiting(w *worker) {
	defer func() { _ = recover() }() // see containExit
	p.main.join(&w.context)
}

// A worker is a goroutine that runs one coroutine after another.
type worker struct {
	context
	pool    *Pool
	run     int            // the pool's run in which it last moved
	inquiry *host.Position // asks it where it has yielded
	state   state
	killed  bool
}

type state uint8

const (
	busy     state = iota
	returned       // its coroutine is over
	exiting        // runtime.Goexit has unwound its coroutine
)

// serve is the life of a worker. It ends when it is woken with nothing to do.
func (w *worker) serve() {
	defer w.containExit()
	for w.state == busy {
		c := w.pool.current
		c.goroutine.Store(goroutine.ID())
		c.body()
		w.state = returned
		w.switchTo(&w.pool.main)
	}
}

// containExit keeps a runtime.Goexit from spreading to the loop's goroutine, as
// iter.Pull would have it, while that may have other coroutines to unwind. The
// worker reports back, and then trades its exit for a panic that can be recovered.
func (w *worker) containExit() {
	if w.state == busy {
		w.state = exiting
		w.switchTo(&w.pool.main)
		panic(exiting)
	}
}

// attend does what a worker may be woken for, beside its coroutine's next step.
func (w *worker) attend() {
	forward := w.forward
	w.forward = nil
	w.switchTo(forward)
	for {
		if w.run != w.pool.run {
			w.run = w.pool.run
			host.Stop.Adopt(w.pool.owner)
		}
		if w.inquiry == nil {
			break
		}
		*w.inquiry, w.inquiry = host.Caller(), nil
		w.switchTo(&w.pool.main)
	}
	if w.killed {
		runtime.Goexit()
	}
}

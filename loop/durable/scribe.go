package durable

import (
	"fmt"
	"time"
)

// The scribe gives checkpoints their places, and commits them before the gate
// sees them. One batch is in flight at a time, so a failure leaves no gap, and
// what ends meanwhile shares the next.
type scribe struct {
	recorded  int64 // the last place given
	unwritten batch
	writing   bool
	failure   error // of a write
	offloaded int   // jobs that the database has yet to answer
	underWay  startLog
	crashNote string
}

// record adds c to the history, unless the run is to crash first.
func (r *run) record(c checkpoint) {
	c.position, c.ended = r.recorded+1, r.clock.now()
	if c.position == r.crashBefore {
		r.crash("before", c.position)
		return
	}
	r.recorded++
	r.unwritten.checkpoints = append(r.unwritten.checkpoints, c)
	if c.kind == kindStep {
		r.underWay.remove(c.number)
	}
	if c.position == r.crashAfter {
		r.crash("after", c.position)
	}
	r.schedule()
}

func (r *run) crash(when string, position int64) {
	r.crashNote = fmt.Sprintf("%s checkpoint %d", when, position)
	r.halt(fmt.Errorf("%w %s checkpoint %d of workflow %q", ErrCrashed, when, position, r.id))
}

func (r *run) takeUnwritten() *batch {
	b := r.unwritten
	b.key, r.unwritten = r.past.key, batch{}
	return &b
}

// write begins to commit what is unwritten.
func (r *run) write() {
	if r.writing || len(r.unwritten.checkpoints)+len(r.unwritten.starts) == 0 {
		return
	}
	b := r.takeUnwritten()
	r.writing = true
	r.offload(job{batch: b}, func(err error) {
		r.writing = false
		if r.cause != nil {
			r.wakeCaller()
		}
		if err != nil {
			r.failure = err
			r.halt(err)
			return
		}
		r.waiting = append(r.waiting, b.checkpoints...)
		r.schedule()
	})
}

// writeLast commits what a halted run still owes, and the outcome if it has one.
func (r *run) writeLast(outcome error) error {
	starts := r.underWay.close()
	r.waitUntil("a checkpoint to be written", func() bool { return !r.writing })
	if onlyReplayed := r.past.finished() || !r.live && !r.returned; onlyReplayed || r.failure != nil {
		return r.failure
	}
	h := r.past.header
	h.checkpoints, h.updated = r.recorded, r.clock.now()
	switch {
	case !r.returned:
	case outcome == nil:
		h.status = statusDone
	default:
		h.status, h.failure = statusFailed, encodeFailure(outcome)
	}
	b := r.takeUnwritten()
	b.header, b.starts = &h, append(b.starts, starts...)
	return r.await("the last checkpoint to be written", job{batch: b})
}

// await has the caller wait for a job.
func (r *run) await(what string, j job) (err error) {
	done := false
	r.offload(j, func(result error) {
		done, err = true, result
		r.wakeCaller()
	})
	r.waitUntil(what, func() bool { return done })
	return err
}

// virtualPatience is below the time for which a callback may hold the loop unwarned.
const virtualPatience = 50 * time.Millisecond

// offload gives j to the database's goroutine, and calls then on the loop.
func (r *run) offload(j job, then func(error)) {
	if err := r.store.usable(); err != nil {
		then(err)
		return
	}
	r.offloaded++
	answer := &reply{run: r, then: then, result: make(chan error, 1)}
	if r.loop.Virtual() {
		j.done = func(err error) { answer.result <- err }
		r.store.db.submit(j)
		answer.stored()
		return
	}
	release := r.loop.Hold()
	j.done = func(err error) {
		answer.result <- err
		r.loop.CallSoon(answer.stored)
		release()
	}
	r.store.db.submit(j)
}

// A reply carries a job's result back to the loop.
type reply struct {
	run    *run
	result chan error
	then   func(error)
}

// stored finds the result ready on the real clock. On the virtual one it waits
// for it: a write must take no time there, nor shuffle the order of tasks.
func (a *reply) stored() {
	select {
	case err := <-a.result:
		a.run.offloaded--
		a.then(err)
	case <-time.After(virtualPatience):
		a.run.loop.CallSoon(a.stored)
	}
}

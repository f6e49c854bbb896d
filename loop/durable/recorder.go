package durable

import (
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable/internal/stored"
)

// The recorder gives checkpoints their places, and commits them before the gate
// sees them. One batch is in flight at a time, so a failure leaves no gap, and
// what ends meanwhile shares the next.
type recorder struct {
	recorded  int64 // the last place given
	unwritten batch
	writing   bool
	failure   error // of a write
	flushed   bool
	underWay  startLog
	crashNote string // where a simulated crash fell
}

// record adds c and its details to the history, unless the run is to crash first.
func (r *run) record(c checkpoint, details ...detail) (recorded bool) {
	c.position, c.ended = r.recorded+1, r.clock.now()
	if c.position == r.crashBefore {
		r.crash(beforeCheckpoint(c.position))
		return false
	}
	r.recorded++
	r.unwritten.checkpoints = append(r.unwritten.checkpoints, c)
	r.unwritten.details = append(r.unwritten.details, details...)
	if c.kind == kindStep {
		r.underWay.remove(c.number)
	}
	if c.position == r.crashAfter {
		r.crash(afterCheckpoint(c.position))
	}
	r.schedule()
	return true
}

func beforeCheckpoint(position int64) string { return phrase.Sprintf("before checkpoint %d", position) }
func afterCheckpoint(position int64) string  { return phrase.Sprintf("after checkpoint %d", position) }

func (r *run) crash(when string) {
	r.crashNote = when
	r.halt(phrase.Errorf("%w %s of workflow %q", ErrCrashed, when, r.id))
}

func (r *run) takeUnwritten() *batch {
	for name, value := range r.answers.Take() {
		r.unwritten.details = append(r.unwritten.details, detail{name, value})
	}
	b := r.unwritten
	b.key, r.unwritten = r.past.key, batch{}
	return &b
}

// write begins to commit what is unwritten.
func (r *run) write() {
	if r.writing || !r.live || r.past.finished() {
		return
	}
	b := r.takeUnwritten()
	if b.rows() == 0 {
		return
	}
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
	r.waitUntil(phrase.Sprintf("a checkpoint to be written"), func() bool { return !r.writing })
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
		h.status, h.failure = statusFailed, stored.EncodeError(outcome).JSON
	}
	b := r.takeUnwritten()
	b.header, b.starts = &h, append(b.starts, starts...)
	return r.await(phrase.Sprintf("the last checkpoint to be written"), job{batch: b})
}

// flush ends the run's use of the file, without holding up the loop.
func (r *run) flush() {
	if r.crashNote != "" && r.failure == nil {
		// The code may have asked about an error while it was unwound.
		if b := r.takeUnwritten(); b.rows() > 0 {
			_ = r.await(phrase.Sprintf("the last answers to be written"), job{batch: b})
		}
	}
	if r.store.db.path != inMemory {
		r.flushed = r.await(phrase.Sprintf("the file to be flushed"), job{run: r.unlockAndFlush}) == nil
	}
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

// maxBlock is less than the time for which a callback may hold the loop with no warning.
const maxBlock = 50 * time.Millisecond

// offload gives j to the database's goroutine, and calls then on the loop.
func (r *run) offload(j job, then func(error)) {
	if err := r.store.usable(); err != nil {
		then(err)
		return
	}
	answer := &reply{loop: r.loop, then: then, result: make(chan error, 1)}
	if r.loop.Virtual() {
		j.done = func(err error) { answer.result <- err }
		r.store.db.submit(j)
		answer.deliver()
		return
	}
	release := r.loop.Hold()
	j.done = func(err error) {
		answer.result <- err
		r.loop.CallSoon(answer.deliver)
		release()
	}
	r.store.db.submit(j)
}

// A reply carries a job's result back to the loop.
type reply struct {
	loop   *loop.EventLoop
	result chan error
	then   func(error)
}

// deliver finds the result ready on the real clock. On the virtual one it waits
// for it: a write must take no time there, nor shuffle the order of tasks.
func (a *reply) deliver() {
	select {
	case err := <-a.result:
		a.then(err)
	case <-time.After(maxBlock):
		a.loop.CallSoon(a.deliver)
	}
}

package durable

import (
	"sync"

	"github.com/loopbook/loopbook/internal/phrase"
)

// A queue does a database's work in order, away from any event loop. Its
// goroutine lives only while there is work.
type queue struct {
	mu      sync.Mutex
	jobs    []job
	serving bool
	closed  bool // set by a job, so the goroutine that serves reads it with no lock
}

// A job is a batch to commit, or else a function to run.
type job struct {
	batch *batch
	run   func() error
	done  func(error)
}

// submit returns at once. The job's done may be called on any goroutine.
func (db *database) submit(j job) {
	q := &db.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		j.done(db.closedError())
		return
	}
	q.jobs = append(q.jobs, j)
	if !q.serving {
		q.serving = true
		go db.serve()
	}
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
}

func (db *database) closedError() error {
	return phrase.Errorf("%w: call durable.Open(%q) again", ErrClosed, db.path)
}

// do blocks until run is done.
func (db *database) do(run func() error) error {
	result := make(chan error, 1)
	db.submit(job{run: run, done: func(err error) { result <- err }})
	return <-result
}

func (db *database) serve() {
	for jobs := db.queue.take(); len(jobs) > 0; jobs = db.queue.take() {
		// Batches that waited together share one write to the disk. If that
		// fails, each tries alone, so that one's fault stays its own.
		shared := len(jobs) > 1 && !db.queue.closed && db.commitTogether(jobs) == nil
		for _, j := range jobs {
			if shared {
				j.done(nil)
			} else {
				j.done(explain(db.path, db.perform(j)))
			}
		}
	}
}

// take returns the next job, with the batches that directly follow a batch.
// If there is none, the caller must stop serving.
func (q *queue) take() []job {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.jobs) == 0 {
		q.jobs, q.serving = nil, false
		return nil
	}
	n := 1
	for n < len(q.jobs) && q.jobs[0].batch != nil && q.jobs[n].batch != nil {
		n++
	}
	taken := q.jobs[:n:n]
	q.jobs = q.jobs[n:]
	return taken
}

func (db *database) perform(j job) error {
	switch {
	case db.queue.closed:
		return db.closedError()
	case j.batch != nil:
		return db.commit(j.batch)
	}
	return j.run()
}

func (db *database) commitTogether(jobs []job) error {
	batches := make([]*batch, len(jobs))
	for i, j := range jobs {
		batches[i] = j.batch
	}
	return db.commit(batches...)
}

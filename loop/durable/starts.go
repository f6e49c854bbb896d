package durable

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// slowStep is how long a step may run before the store is told that it has begun.
const slowStep = 50 * time.Millisecond

// A startLog writes down the steps that are slow to end, so that a listing
// shows them and a replay can check their names. To write down every start
// would double the commits, and recovery does not need it.
type startLog struct {
	mu     sync.Mutex
	starts map[int64]start
	timer  *time.Timer // nil unless it is set
}

func (l *startLog) add(db *database, key int64, s start) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.starts == nil {
		l.starts = map[int64]start{}
	}
	l.starts[s.number] = s
	if l.timer == nil {
		l.timer = time.AfterFunc(slowStep, func() { l.write(db, key) })
	}
}

func (l *startLog) remove(number int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.starts, number)
}

func (l *startLog) write(db *database, key int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if starts := l.take(); len(starts) > 0 {
		// A fault here is met again, and reported, at the next checkpoint.
		db.submit(job{batch: &batch{key: key, starts: starts}, done: func(error) {}})
	}
}

// close returns the starts that were not written.
func (l *startLog) close() []start {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.take()
}

func (l *startLog) take() []start {
	if l.timer != nil {
		l.timer.Stop()
	}
	starts := slices.Collect(maps.Values(l.starts))
	l.starts, l.timer = nil, nil
	return starts
}

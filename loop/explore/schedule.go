package explore

import (
	"sync"
	"time"

	"github.com/loopbook/loopbook/loop"
)

// usual is the latency of a call that no schedule speaks of, and the unit of the
// latencies that we choose, wherever it is fine enough.
const usual = 10 * time.Millisecond

// A Schedule says how long each [IO] call takes, in the order in which the calls
// are made. Calls past its end take 10ms.
type Schedule []time.Duration

func (s Schedule) latency(call int) time.Duration {
	if call < len(s) {
		return s[call]
	}
	return usual
}

// IO stands for a call to a network, a disk or a database, which may take any
// time at all. The name is for reports and timelines. Outside [Run] and
// [Replay] it takes 10ms.
func IO(name string) loop.Coro {
	return loop.Named(name, func(t *loop.Task) error {
		latency := usual
		if d, ok := t.Value(dealerKey{}).(*dealer); ok {
			latency = d.deal(t, name)
		}
		t.Annotate(ioLabel, name)
		return t.Await(loop.Sleep(latency))
	})
}

// ioLabel marks the Sleep that follows as I/O, for the search and for timelines.
const ioLabel = "I/O"

// Replay runs a program under one schedule, on the virtual clock. It is an
// option for loop.Run and tutorial.Show.
func Replay(s Schedule) loop.Option {
	return func(l *loop.EventLoop) { (&dealer{latency: s.latency}).install(l) }
}

// A dealer hands out the latencies of one run.
type dealer struct {
	latency func(call int) time.Duration

	mu    sync.Mutex // a run that was cut short may still be ending
	calls []call
}

type dealerKey struct{}

// A call is one use of IO.
type call struct {
	task    *loop.Task
	name    string
	latency time.Duration
}

func (d *dealer) install(l *loop.EventLoop) {
	loop.VirtualClock()(l)
	loop.WithValue(dealerKey{}, d)(l)
}

func (d *dealer) deal(t *loop.Task, name string) time.Duration {
	d.mu.Lock()
	defer d.mu.Unlock()
	latency := d.latency(len(d.calls))
	d.calls = append(d.calls, call{t, name, latency})
	return latency
}

func (d *dealer) dealt() []call {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.calls
}

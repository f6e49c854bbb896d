package explore

import (
	"runtime/metrics"
	"sync"
	"sync/atomic"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/internal/coroutine"
)

// Schedules vary the latencies of IO and nothing else. Whatever else can change
// a run makes the search incomplete, and the report must name it.

var influenceNames = map[host.Influence]string{
	host.Goroutine:  "a goroutine",
	host.RealTimer:  "a real timer",
	host.RealClock:  "the real time",
	host.Randomness: "random numbers",
	host.MapOrder:   "the order of a map",
	host.Select:     "the choice of a select",
	host.RealIO:     "real I/O",
}

const blockingWork = "the work of loop.Blocking"

// An influenceList holds the first use of each influence. Any goroutine may add to it.
type influenceList struct {
	mu    sync.Mutex
	seen  map[string]bool
	texts []string

	readsClock atomic.Bool
}

func (l *influenceList) add(name, call string, where func() host.Position) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.seen[name] {
		return
	}
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	l.seen[name] = true
	switch at := where().String(); {
	case call != "" && at != "":
		name = phrase.Sprintf("%s (%s, at %s)", phrase.Part(name), call, at)
	case call+at != "":
		name = phrase.Sprintf("%s (%s)", phrase.Part(name), call+at)
	}
	l.texts = append(l.texts, name)
}

func (l *influenceList) all() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.texts
}

// note hears from the kernel.
func (l *influenceList) note(kind host.Influence, call string) {
	if kind == host.LoopClock {
		l.readsClock.Store(true)
		return
	}
	l.add(influenceNames[kind], call, host.Caller)
}

// observe hears from the loop.
func (l *influenceList) observe(e loop.TraceEvent) {
	switch {
	case e.Kind == trace.TaskPaused && e.Wait.Kind == trace.ForThread:
		l.add(blockingWork, "", func() host.Position { return e.Pos })
	case e.Cause.Kind == trace.ByOutside && e.Kind != trace.Printed:
		l.add(influenceNames[host.Goroutine], "", nowhere)
	}
}

func nowhere() host.Position { return host.Position{} }

// A goroutineCount notes, where there is no kernel to ask, whether the
// process started a goroutine while a task or callback of the program ran.
type goroutineCount struct {
	sample [1]metrics.Sample
	before uint64
	rose   bool
}

func (c *goroutineCount) observe(e loop.TraceEvent) {
	switch e.Kind {
	case trace.TaskStarted, trace.TaskResumed, trace.CallbackStarted:
		c.before = c.read()
	case trace.TaskPaused, trace.TaskFinished, trace.CallbackEnded:
		c.rose = c.rose || e.Wait.Kind != trace.ForThread && int64(c.read()-c.before) > 0
	default:
	}
}

func (c *goroutineCount) read() uint64 {
	c.sample[0].Name = "/sched/goroutines-created:goroutines"
	metrics.Read(c.sample[:])
	return c.sample[0].Value.Uint64() - coroutine.Goroutines.Load()
}

// compiledRepeats is how often a schedule is run again to learn what no witness can tell.
const compiledRepeats = 10

// watch runs one schedule with observers, and notes what it did not control.
func (x *explorer) watch(s Schedule, observe func(loop.TraceEvent)) trial {
	count := new(goroutineCount)
	counting := host.Influences == nil && !x.countedGoroutine
	t := x.try(s.latency, loop.Observe(func(e loop.TraceEvent) {
		observe(e)
		if x.influences.observe(e); counting {
			count.observe(e)
		}
	}))
	if x.endless || !count.rose {
		return t
	}
	// Other code of the process starts goroutines too, but not at the same point of every run.
	for range compiledRepeats {
		count = new(goroutineCount)
		if x.try(s.latency, loop.Observe(count.observe)); x.endless || !count.rose {
			return t
		}
	}
	x.countedGoroutine = true
	x.influences.add(influenceNames[host.Goroutine], "", nowhere)
	return t
}

// checkRepeats runs t's schedule again. A program that keeps state between runs
// would have its differences blamed on the schedules.
func (x *explorer) checkRepeats(t trial) {
	repeats := 1
	if host.Influences == nil {
		repeats = compiledRepeats
	}
	for ; repeats > 0 && !x.endless && !x.report.unsteady; repeats-- {
		x.report.unsteady = !x.try(t.schedule().latency).repeats(t)
	}
}

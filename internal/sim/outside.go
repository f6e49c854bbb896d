package sim

// What a run cannot control still works: a goroutine that is in a real wait is
// detached, so that the others go on, and joins them again when it comes back.
// Real time decides only that. Such a run says that it was not under control.

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/trace"
)

const (
	lookInterval = 4 * time.Millisecond
	realCost     = 100    // of a call that does something real
	lookCost     = 50_000 // of an interval that is spent waiting
	// The longest wait for a stranger, when nobody is in a real wait, and for anything after the program's end.
	strangerPatience = 5 * time.Second
	lastPatience     = 200 * time.Millisecond
)

type outside struct {
	files     stamp
	progress  int
	detached  int
	borrowed  bool // it has used a channel that it did not make, or has lent one
	realIO    bool
	strangers bool // goroutines that are not the run's have taken part
	waited    time.Duration
}

// Uncontrolled notes that the run has used something real.
func (g *G) Uncontrolled(what string) {
	r := g.enter()
	defer r.leave()
	r.realIO, g.changed = true, true
	r.charge(realCost)
	r.note(what)
}

// UseFiles comes before and after a call of package os. Only such a call can see what
// another did to a file, so unlike other real things they order nothing else.
func (g *G) UseFiles(what string) {
	r := g.enter()
	defer r.leave()
	if what != "" {
		r.note(what)
	}
	if len(r.result.Uncontrolled) > 0 {
		r.charge(realCost)
		g.learn(r.files.clock)
		r.files, g.changed = g.releaseInto(r.files), true
	}
}

// Lend notes that a library has been given a channel.
func (g *G) Lend(ch reflect.Value) {
	r := g.enter()
	defer r.leave()
	if c := r.channelOf(ch); c != nil {
		c.isLent, r.borrowed = true, true
	}
}

// Stranger notes that a goroutine which a library started is running the program's code.
// Unlike the other methods, it is for that goroutine to call.
func (g *G) Stranger() {
	r := g.run
	r.mu.Lock()
	defer r.leave()
	if !r.ended {
		r.strangers = true
		r.note("")
	}
}

func (r *Run) note(what string) {
	if !slices.Contains(r.result.Uncontrolled, what) {
		r.result.Uncontrolled = append(r.result.Uncontrolled, what)
	}
}

// Returned follows a library's call that may have waited. Real input may come
// from any goroutine, so all that they have done then counts as having happened before.
func (g *G) Returned() {
	r := g.enter()
	defer r.leave()
	if r.realIO {
		g.hearAll()
	}
}

func (g *G) hearAll() {
	for _, other := range g.run.all[1:] {
		if other != g {
			g.learn(other.release().clock)
		}
	}
}

// drive waits for the end of the run, and looks after its real waits.
func (r *Run) drive() (stopped bool) {
	ticker, stop := time.NewTicker(lookInterval), host.Stop.Stopped()
	defer ticker.Stop()
	var seen int
	for {
		select {
		case <-r.done:
		case <-stop:
		case <-ticker.C:
		}
		r.mu.Lock()
		select {
		case <-stop:
			stopped = true
			r.abandon()
		default:
		}
		stands := r.progress == seen
		switch seen = r.progress; {
		case r.ended:
			r.mu.Unlock()
			return stopped
		case r.current == nil:
			r.lookOutside()
		case stands && !r.current.parked:
			r.detachIfWaiting(r.current)
		}
		r.mu.Unlock()
	}
}

func (r *Run) detachIfWaiting(g *G) {
	progress := r.progress
	r.mu.Unlock()
	waits := host.Goroutines.IsWaiting(g)
	if r.mu.Lock(); waits && r.progress == progress && r.current == g && !r.ended {
		g.state = detached
		r.recordWait(g, trace.Wait{Kind: trace.ForThread})
		r.detached++
		r.chargeWait()
		r.note("")
		r.dispatch()
	}
}

// chargeWait bounds a search by its real waits too. A run that a user watches may wait for ever.
func (r *Run) chargeWait() {
	if r.Patience > 0 {
		r.result.Cost += lookCost
	}
}

func (g *G) reattach() {
	r := g.run
	r.detached--
	r.waited = 0
	g.hearAll()
	r.emit(trace.Event{Kind: trace.TaskWoken, Task: g.ID, Cause: trace.Cause{Kind: trace.ByOutside}})
	g.Op, g.state, r.ready = Resume, runnable, append(r.ready, g)
	if r.current == nil {
		r.dispatch()
	}
	if r.current != g {
		g.park()
	}
}

// awaitsOutside reports whether something real could still wake a goroutine, or just has.
func (r *Run) awaitsOutside() bool {
	switch {
	case r.detached > 0:
		return true
	case r.alive == 0 || !r.borrowed && !r.strangers:
		return false
	case r.strangers && len(r.timers) == 0:
		return true
	}
	var exposed, expected bool
	for _, g := range r.all {
		for i := 0; g.selection != nil && i < len(g.selection.channels); i++ {
			if c := g.selection.channels[i]; c != nil && (c.isOutside || c.isLent || r.strangers) {
				exposed = true
				expected = expected || c.isLent || r.strangers || r.realIO || c.real.Type().Elem() == reflect.TypeFor[time.Time]()
			}
		}
	}
	return exposed && (expected || !host.Goroutines.IsQuiet() || r.serveFromOutside())
}

func (r *Run) serveFromOutside() (served bool) {
	for _, g := range r.all {
		if s := g.selection; s != nil && s.tryOutside() {
			s.withdraw()
			g.hearAll()
			r.all[ClockID].wake(g)
			served = true
		}
	}
	return served
}

// lookOutside passes an interval in which every goroutine waits. Virtual time then keeps pace with real time.
func (r *Run) lookOutside() {
	r.waited += lookInterval
	r.chargeWait()
	r.note("")
	patience := r.Patience
	if r.finisher != nil {
		patience = lastPatience
	} else if r.strangers && r.detached == 0 {
		patience = cmp.Or(patience, strangerPatience)
	}
	switch {
	case r.serveFromOutside() || !r.awaitsOutside() || len(r.ready) > 0:
		r.waited = 0
	case len(r.timers) > 0 && r.waited >= r.timers[0].due-r.now:
		r.waited = 0
		r.beginStep(r.all[ClockID])
		r.fire()
	case patience == 0 || r.waited < patience:
		return
	default:
		r.result.GaveUp = true
		r.end()
	}
	r.dispatch()
}

// borrow takes in a channel from outside, and sees that the run leaves it as it was.
func (r *Run) borrow(c *channel) {
	c.isOutside, r.borrowed = true, true
	c.unused -= c.real.Len()
	c.values = make([]stamp, c.real.Len())
	if c.real.Cap() == 0 || c.real.Len() > 0 && !host.Goroutines.IsQuiet() {
		return
	}
	var first []reflect.Value
	if attempt(func() {
		for range c.real.Len() {
			value, _ := c.real.TryRecv()
			first = append(first, value)
			c.real.TrySend(value)
		}
	}) {
		r.undo = append(r.undo, func() {
			if !r.strangers {
				attempt(func() { refill(c.real, first) })
			}
		})
	}
}

func refill(ch reflect.Value, values []reflect.Value) {
	for range ch.Len() {
		ch.TryRecv()
	}
	for _, value := range values {
		ch.TrySend(value)
	}
}

// attempt reports false if f has sent on a closed channel.
func attempt(f func()) (ok bool) {
	defer func() { ok = recover() == nil }()
	f()
	return true
}

// tryOutside does a case that the run's own records show as not ready.
func (s *selection) tryOutside() bool {
	r := s.g.run
	for i, c := range s.channels {
		if c == nil || !c.isOutside && !c.isLent && !r.strangers {
			continue
		}
		var received reflect.Value
		var done, ok bool
		if value := s.cases[i].Send; !value.IsValid() {
			received, ok = c.real.TryRecv()
			done = received.IsValid()
		} else if !attempt(func() { ok = c.real.TrySend(value) }) || ok {
			done = true
		}
		if done {
			if ok {
				r.strangers = true
				r.note("")
			}
			s.settle(i, received, ok)
			return true
		}
	}
	return false
}

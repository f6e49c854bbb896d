package sim

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"sort"
	"time"
	"unsafe"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/trace"
)

// epoch is when every run begins, as under testing/synctest.
var epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// clock is the run's virtual time.
type clock struct {
	now          time.Duration
	timers       []*timer // the earliest first
	timeLane     lane
	firing       *timer
	timerIDs     int
	stalled      time.Duration // how much time has passed while a goroutine could have run
	busy         int           // the cost since the last timer fired
	busyLimit    int
	alive        int
	clockWasRead bool
	settings     map[setting]int // how often each was made
	passedOverAt int             // the run's cost when a schedule last put off a timer that was due
}

type timer struct {
	id          int
	due, length time.Duration
	period      time.Duration // of a ticker that has not been stopped
	pending     bool
	sleeper     *G
	channel     *channel
	action      func(clock *G)
	stamp       stamp
	set         host.Position
	lane        lane
	owner       *G
	setAt       int // the run's cost then
	nth         int // of its setting
}

// A setting is a goroutine's setting of a timer for some length.
type setting struct {
	owner  *G
	length time.Duration
}

func (t *timer) setting() setting { return setting{t.owner, cmp.Or(t.period, t.length)} }

func (g *G) readClock() {
	r := g.run
	if r.timeLane == 0 {
		r.timeLane = r.newLane()
	}
	g.touch(r.timeLane, g.ID == ClockID)
}

// ClockIsDue reports whether the usual schedule would fire a timer before it ran another goroutine.
func (r *Run) ClockIsDue() bool {
	if len(r.timers) == 0 {
		return false
	}
	const perCost = 10 * time.Nanosecond // at the least, so that work outlasts a very short timer
	left := r.timers[0].due - r.now
	return len(r.ready) == 0 || left <= 0 || r.busy > r.busyLimit || r.busy > quantum && time.Duration(r.busy)*perCost > left
}

func (r *Run) clockIsEnabled() bool { return r.ClockIsDue() || r.EarlyTimers && len(r.timers) > 0 }

func (g *G) arm(t *timer, d time.Duration) {
	r := g.run
	g.readClock()
	r.timerIDs++
	t.id, t.length, t.due, t.pending = r.timerIDs, d, r.now+min(max(d, 0), math.MaxInt64-r.now), true
	if g.ID != ClockID {
		t.stamp = g.releaseInto(t.stamp)
	}
	t.owner, t.setAt = cmp.Or(t.owner, g), r.result.Cost
	if r.settings == nil {
		r.settings = map[setting]int{}
	}
	t.nth = r.settings[t.setting()] + 1
	r.settings[t.setting()] = t.nth
	if len(r.timers) == 0 {
		r.busy = 0
	}
	r.timers = slices.Insert(r.timers, sort.Search(len(r.timers), func(i int) bool { return r.timers[i].due > t.due }), t)
	r.recordTimer(trace.TimerSet, t)
}

// disarm reports whether t had yet to take effect.
func (g *G) disarm(t *timer) bool {
	r, was := g.run, t.pending
	if g.readClock(); t.pending {
		r.timers, t.pending = slices.DeleteFunc(r.timers, func(other *timer) bool { return other == t }), false
		r.recordTimer(trace.TimerCancelled, t)
		if r.KeepSteps {
			r.result.Steps[r.steps-1].Disarms = true
		}
	}
	if c := t.channel; c != nil {
		if c.touchBoth(g); c.real.Len() > 0 { // nobody may receive a stale time
			c.real.TryRecv()
			c.values, c.unused, was = nil, 1, true
		}
	}
	t.period = 0
	return was
}

// rearm sets a ticker for its next tick. One whose last tick is unread stays
// unset, so that it hides no deadlock.
func (g *G) rearm(t *timer) {
	if t.period > 0 && !t.pending && t.channel.real.Len() == 0 {
		stamp := t.stamp
		t.stamp.clock = nil
		g.arm(t, t.period-(g.run.now-t.due)%t.period)
		t.stamp = stamp
	}
}

// fire is a step of the clock.
func (r *Run) fire() {
	g := r.all[ClockID]
	g.readClock()
	r.charge(pointCost)
	// Sleepers that are due together can run in any order, whichever is woken first.
	tied := 1
	for r.timers[0].sleeper == nil && tied < min(len(r.timers), mostNumbers) && r.timers[tied].due == r.timers[0].due {
		tied++
	}
	r.result.Partial = r.result.Partial || tied == mostNumbers
	i := g.choose(Choice{Kind: WhichTimer}, tied)
	if r.ended {
		return
	}
	t := r.timers[i]
	r.timers, t.pending = slices.Delete(r.timers, i, i+1), false
	if t.due > r.now {
		if r.finisher != nil || slices.ContainsFunc(r.ready, func(g *G) bool { return !g.Spins }) {
			r.stalled += t.due - r.now
		}
		if len(r.ready) == 0 {
			r.emit(trace.Event{Kind: trace.Idle, Timer: t.id, Due: t.due})
		} else if r.busy > r.busyLimit {
			r.busyLimit = max(r.busyLimit/4, quantum) // somebody is spinning
		}
		r.now, r.busy = t.due, 0
	}
	g.clock, r.firing = append(g.clock[:0], t.stamp.clock...), t
	r.recordTimer(trace.TimerFired, t)
	t.action(g)
	r.firing = nil
}

// Now is time.Now.
func (g *G) Now() time.Time {
	r := g.enter()
	defer r.leave()
	g.point(Inspect)
	// A loop that watches the clock must see it move.
	const patience = 100
	if g.clockReads++; g.clockReads > patience {
		g.sleep(max(time.Millisecond, r.now/16))
		g.clockReads = patience * 9 / 10
		g.point(Inspect)
	}
	g.readClock()
	g.advanced, g.changed, r.clockWasRead = true, true, true
	return epoch.Add(r.now)
}

// Seed returns what a generator is to be seeded with. A seed that may have come from
// the clock would be another in each real run, and so is left to chance.
func (g *G) Seed(given uint64) uint64 {
	r := g.enter()
	defer r.leave()
	if now := epoch.Add(r.now); r.clockWasRead && slices.Contains([]int64{now.Unix(), now.UnixMilli(), now.UnixMicro(), now.UnixNano()}, int64(given)) {
		return g.source().Uint64()
	}
	return given
}

// Sleep is time.Sleep.
func (g *G) Sleep(d time.Duration) {
	defer g.enter().leave()
	if d <= 0 {
		g.point(Yield)
		return
	}
	g.point(Timer)
	g.sleep(d)
}

func (g *G) sleep(d time.Duration) {
	g.clockReads = 0
	g.arm(&timer{sleeper: g, action: func(clock *G) { clock.wake(g) }}, d)
	g.block(func() trace.Wait { return trace.Wait{Kind: trace.ForSleep, Length: d} })
}

// NewTimer makes the timer or ticker that handle stands for, and returns its channel.
func (g *G) NewTimer(handle unsafe.Pointer, d time.Duration, repeats bool) <-chan time.Time {
	r := g.enter()
	defer r.leave()
	g.point(Timer)
	ch := make(chan time.Time, 1)
	c, t := r.ownChannel(reflect.ValueOf(ch)), new(timer)
	t.channel, c.timer = c, t
	t.action = func(clock *G) {
		c.touchBoth(clock)
		clock.send(c, reflect.ValueOf(epoch.Add(t.due)))
		clock.rearm(t)
	}
	if repeats {
		t.period = d
	}
	r.objects[objectKey{handle, "timer"}] = t
	g.arm(t, d)
	return ch
}

// AfterFunc makes the timer that handle stands for.
func (g *G) AfterFunc(handle unsafe.Pointer, d time.Duration, name string, f func(*G)) {
	r := g.enter()
	defer r.leave()
	g.point(Timer)
	t := &timer{set: host.Caller(), action: func(clock *G) { clock.spawn(name, f) }}
	r.objects[objectKey{handle, "timer"}] = t
	g.arm(t, d)
}

// ResetTimer stops a timer or a ticker, and with again sets it for d. It reports
// whether that was active, and whether the run made it at all.
func (g *G) ResetTimer(handle unsafe.Pointer, again bool, d time.Duration, repeats bool) (active, known bool) {
	r := g.enter()
	defer r.leave()
	t, known := r.objects[objectKey{handle, "timer"}].(*timer)
	if !known {
		return false, false
	}
	g.point(Timer)
	if t.lane == 0 {
		t.lane = r.newLane()
	}
	g.touch(t.lane, true)
	if active = g.disarm(t); again {
		if repeats {
			t.period = d
		}
		g.arm(t, d)
	}
	return active, true
}

package sim

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
)

// A channel is the run's record of a real one, which holds the buffered values.
//
// It does not matter whether a plain send or a plain receive comes first, so each
// has a lane of its own. Whatever can tell the difference touches both.
type channel struct {
	object    // its lane is that of sends
	receiving lane
	real      reflect.Value
	closed    bool
	closing   stamp
	senders   []waiter
	receivers []waiter
	values    []stamp // of the sends of the buffered values
	freed     []stamp // of the receives that made room
	unused    int     // places in the buffer that have never held a value
	uses      word
	isLent    bool           // to a library, which may use it on a goroutine of its own
	isOutside bool           // the run did not make it
	context   *cancelContext // whose Done it is
	timer     *timer         // whose C it is
	inPipe    bool
}

// A Case is one operation on a channel.
type Case struct {
	Chan reflect.Value // of a type that has both directions
	Send reflect.Value // zero for a receive
}

// A selection is an operation that waits for any of its cases.
type selection struct {
	g        *G
	cases    []Case
	channels []*channel // nil for a nil one
	isSelect bool
	arrival  stamp

	chosen   int
	received reflect.Value
	ok       bool
}

type waiter struct {
	*selection
	index int
}

// Made hears of a channel that the program has made.
func (g *G) Made(ch reflect.Value) {
	r := g.enter()
	defer r.leave()
	r.ownChannel(ch)
}

func (r *Run) ownChannel(ch reflect.Value) *channel {
	return recordOf(r, ch.UnsafePointer(), trace.Channel, func(o object) *channel {
		return &channel{object: o, receiving: r.newLane(), real: ch, unused: ch.Cap()}
	})
}

func (r *Run) channelOf(ch reflect.Value) *channel {
	if ch.IsNil() {
		return nil
	}
	if found, ok := r.objects[objectKey{ch.UnsafePointer(), trace.Channel}]; ok {
		return found.(*channel)
	}
	c := r.ownChannel(ch)
	r.borrow(c)
	return c
}

func (c *channel) describe(r *Run) trace.Object {
	if c == nil {
		return trace.Object{Kind: trace.Channel, Name: "nil"}
	}
	o := r.describe(&c.object)
	o.Level, o.Capacity, o.Closed = c.real.Len(), c.real.Cap(), c.closed
	if field, _, _ := strings.Cut(o.Name, " #"); c.timer != nil && (field == "" || field == "C") {
		o.Name = "Timer(" + phrase.Duration(cmp.Or(c.timer.period, c.timer.length)) + ")"
	}
	return o
}

func (c *channel) touchBoth(g *G) {
	if c != nil {
		writes := c.context == nil && (!c.closed || c.real.Len() > 0)
		g.touch(c.lane, writes)
		g.touch(c.receiving, writes)
	}
}

// Send is ch <- value.
func (g *G) Send(ch, value reflect.Value) { g.communicate(Send, []Case{{ch, value}}, true) }

// Receive is value, ok = <-ch.
func (g *G) Receive(ch reflect.Value) (value reflect.Value, ok bool) {
	_, value, ok = g.communicate(Receive, []Case{{Chan: ch}}, true)
	return value, ok
}

// Select is the select statement. It returns -1 for the default case.
func (g *G) Select(cases []Case, blocks bool) (chosen int, received reflect.Value, ok bool) {
	return g.communicate(Select, cases, blocks)
}

func (g *G) communicate(op Op, cases []Case, blocks bool) (int, reflect.Value, bool) {
	r := g.enter()
	defer r.leave()
	g.point(op)
	s := &selection{g: g, cases: cases, channels: make([]*channel, len(cases)), isSelect: op == Select, chosen: -1}
	var ready []int
	for i, one := range cases {
		c, sends := r.channelOf(one.Chan), one.Send.IsValid()
		if s.channels[i] = c; c == nil {
			continue
		}
		if sends {
			cases[i].Send = c.admit(one)
		}
		switch {
		case s.isSelect || c.closed || c.context != nil:
			c.touchBoth(g)
		case sends:
			g.touch(c.lane, true)
		default:
			g.touch(c.receiving, true)
		}
		if sends {
			g.misuse(&c.uses, r.names[c.address], Sends)
		}
		if c.isReady(sends) {
			ready = append(ready, i)
		}
	}
	switch {
	case ready != nil:
		s.perform(ready[g.choose(Choice{WhichCase, ready}, len(ready))])
		g.point(Resume)
	case s.tryOutside():
	case blocks:
		s.await()
	default:
		r.emit(trace.Event{Kind: trace.Selected, Task: g.ID, Pos: g.Pos})
	}
	if s.chosen >= 0 && cases[s.chosen].Send.IsValid() && !s.ok {
		closedChannel <- struct{}{} // for Go's own error
	}
	if s.chosen < 0 || cases[s.chosen].Send.IsValid() {
		return s.chosen, reflect.Value{}, false
	}
	return s.chosen, retype(s.received, cases[s.chosen].Chan.Type().Elem()), s.ok
}

func (c *channel) admit(send Case) reflect.Value {
	if element := send.Chan.Type().Elem(); send.Send.Type() != element {
		send.Send = send.Send.Convert(element)
	}
	return retype(send.Send, c.real.Type().Elem())
}

// retype views v as a t. Interpreted and compiled code have different types for the same values.
func retype(v reflect.Value, t reflect.Type) reflect.Value {
	if v.Type() == t {
		return v
	}
	copied := reflect.New(v.Type())
	copied.Elem().Set(v)
	return reflect.NewAt(t, copied.UnsafePointer()).Elem()
}

var closedChannel = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

func (c *channel) isReady(sends bool) bool {
	if sends {
		return c.closed || len(c.receivers) > 0 || c.real.Len() < c.real.Cap()
	}
	return c.closed || len(c.senders) > 0 || c.real.Len() > 0
}

func (s *selection) await() {
	g := s.g
	s.arrival, g.selection = g.release(), s
	for i, c := range s.channels {
		if c != nil && s.cases[i].Send.IsValid() {
			c.senders = append(c.senders, waiter{s, i})
		} else if c != nil {
			c.receivers = append(c.receivers, waiter{s, i})
		}
	}
	if len(s.channels) > 0 && s.channels[0] != nil && s.channels[0].inPipe && s.isSelect {
		g.block(func() trace.Wait { return s.describe().Cases[0] }) // the program has no select here
	} else {
		g.block(s.describe)
	}
}

func (s *selection) describe() trace.Wait {
	var cases []trace.Wait
	for i, c := range s.channels {
		kind := trace.ForValue
		if s.cases[i].Send.IsValid() {
			kind = trace.ForRoom
		}
		cases = append(cases, trace.Wait{Kind: kind, Object: c.describe(s.g.run)})
	}
	if s.isSelect {
		return trace.Wait{Kind: trace.ForSelect, Cases: cases}
	}
	return cases[0]
}

func (s *selection) settle(index int, received reflect.Value, ok bool) {
	s.chosen, s.received, s.ok, s.g.changed = index, received, ok, true
	if r := s.g.run; s.isSelect && r.Trace != nil && !s.channels[index].inPipe {
		r.emit(trace.Event{Kind: trace.Selected, Task: s.g.ID, Count: index + 1, Wait: s.describe().Cases[index], Pos: s.g.Pos})
	}
}

// complete ends a wait, as a part of g's step.
func (g *G) complete(w waiter, received reflect.Value, ok bool) {
	w.settle(w.index, received, ok)
	w.withdraw()
	if w.isSelect {
		for _, c := range w.channels {
			c.touchBoth(g)
		}
	}
}

func (s *selection) withdraw() {
	isOwn := func(w waiter) bool { return w.selection == s }
	for _, c := range s.channels {
		if c != nil {
			c.senders, c.receivers = slices.DeleteFunc(c.senders, isOwn), slices.DeleteFunc(c.receivers, isOwn)
		}
	}
	s.g.selection = nil
}

// perform does a case that is ready.
func (s *selection) perform(index int) {
	g, c, value := s.g, s.channels[index], s.cases[index].Send
	switch {
	case value.IsValid():
		if s.settle(index, reflect.Value{}, !c.closed); !c.closed {
			g.send(c, value)
		}
	case c.real.Len() > 0 || len(c.senders) > 0:
		s.settle(index, reflect.Value{}, true)
		s.received = g.receive(c)
	default:
		s.settle(index, reflect.Zero(c.real.Type().Elem()), false)
		g.acquire(c.closing)
		g.recordChange(trace.Got, c.describe)
	}
}

// send needs a receiver, or room.
func (g *G) send(c *channel, value reflect.Value) {
	sent := g.release()
	if len(c.receivers) == 0 {
		g.put(c, value, sent)
		return
	}
	w := c.receivers[0]
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	g.complete(w, copied, true)
	w.g.acquire(sent)
	if c.real.Cap() == 0 {
		g.acquire(w.arrival)
	} else {
		g.takeRoom(c)
		c.freed = append(c.freed, w.arrival)
	}
	g.run.recordTransfer(trace.Put, c, g, value)
	g.run.recordTransfer(trace.Got, c, w.g, value)
	g.wake(w.g)
}

func (g *G) put(c *channel, value reflect.Value, sent stamp) {
	c.real.TrySend(value)
	c.values = append(c.values, sent)
	g.takeRoom(c)
	g.run.recordTransfer(trace.Put, c, g, value)
}

// takeRoom follows the memory model: the kth receive happens before the end of send k+cap.
func (g *G) takeRoom(c *channel) {
	if c.unused > 0 {
		c.unused--
	} else if len(c.freed) > 0 {
		if c.timer == nil {
			g.acquire(c.freed[0])
		}
		c.freed = c.freed[1:]
	}
}

// receive needs a sender, or a value.
func (g *G) receive(c *channel) reflect.Value {
	r, received := g.run, g.release()
	if c.real.Cap() == 0 {
		w := c.senders[0]
		value := reflect.New(w.cases[w.index].Send.Type()).Elem()
		value.Set(w.cases[w.index].Send)
		g.complete(w, reflect.Value{}, true)
		g.acquire(w.arrival)
		w.g.acquire(received)
		r.recordTransfer(trace.Put, c, w.g, value)
		r.recordTransfer(trace.Got, c, g, value)
		g.wake(w.g)
		return value
	}
	value, _ := c.real.TryRecv()
	var sent stamp
	if len(c.values) > 0 {
		sent, c.values = c.values[0], c.values[1:]
	}
	g.acquire(sent)
	c.freed = append(c.freed, received)
	r.recordTransfer(trace.Got, c, g, value)
	if len(c.senders) > 0 {
		w := c.senders[0]
		g.complete(w, reflect.Value{}, true)
		w.g.put(c, w.cases[w.index].Send, w.arrival)
		g.wake(w.g)
	}
	if c.timer != nil {
		g.rearm(c.timer)
	}
	return value
}

// Close is close(ch).
func (g *G) Close(ch reflect.Value) {
	r := g.enter()
	defer r.leave()
	g.point(Close)
	c := r.channelOf(ch)
	if c == nil {
		ch.Close() // for Go's own error
		return
	}
	if c.touchBoth(g); c.closed {
		close(closedChannel)
	}
	g.misuse(&c.uses, r.names[c.address], Closes)
	if !c.isOutside {
		c.real.Close()
	}
	g.close(c)
}

func (g *G) close(c *channel) {
	g.touch(c.lane, true)
	g.touch(c.receiving, true)
	c.closed, c.closing = true, g.release()
	g.recordChange(trace.Closed, c.describe)
	for len(c.receivers)+len(c.senders) > 0 {
		queue := c.receivers
		if len(queue) == 0 {
			queue = c.senders
		}
		w := queue[0]
		g.complete(w, reflect.Zero(w.cases[w.index].Chan.Type().Elem()), false)
		w.g.acquire(c.closing)
		g.wake(w.g)
	}
}

// Len comes before len(ch).
func (g *G) Len(ch reflect.Value) {
	r := g.enter()
	defer r.leave()
	g.point(Inspect)
	r.channelOf(ch).touchBoth(g)
}

// bothWays views a channel of the library's as one that has both directions.
func bothWays[T any](ch <-chan T) reflect.Value {
	return reflect.ValueOf(*(*chan T)(unsafe.Pointer(&ch)))
}

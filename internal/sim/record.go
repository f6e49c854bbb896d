package sim

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"time"
	"unsafe"

	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop"
)

// A recorder turns a run into events. Nothing is recorded after the program's
// end, but for who has leaked.
type recorder struct {
	names     map[unsafe.Pointer]string
	namesakes map[string]int
	objectIDs int
	turns     int
	inTurn    *G // whose turn the events have begun, and not yet ended
	line      []byte
	endErr    error
	putOff    *Crash       // with which the finisher lingers, if not with a return
	race      *trace.Event // told after the access that makes it
	// Events are held back until it is known which variables have raced.
	events   []heldEvent
	released bool
	storing  struct { // a store, whose value is there to see at the next operation
		event int
		value reflect.Value
	}
}

type heldEvent struct {
	trace.Event
	variable *word
	address  unsafe.Pointer
}

// NameObject tells the run what the program calls a channel or a value of package sync.
func (g *G) NameObject(address unsafe.Pointer, name string) {
	if !g.run.Names {
		return
	}
	r := g.enter()
	defer r.leave()
	r.name(address, name)
}

func (r *Run) name(address unsafe.Pointer, name string) {
	if r.names == nil {
		r.names, r.namesakes = map[unsafe.Pointer]string{}, map[string]int{}
	}
	if r.names[address] != "" || name == "" {
		return
	}
	// One line may make several. They are numbered here, so that a picture and a report agree.
	if r.namesakes[name]++; r.namesakes[name] > 1 {
		name = fmt.Sprint(name, " #", r.namesakes[name])
	}
	r.names[address] = name
}

func (r *Run) describe(o *object) trace.Object {
	if o.id == 0 {
		r.objectIDs++
		o.id = r.objectIDs
	}
	return trace.Object{Kind: o.kind, ID: o.id, Name: r.names[o.address]}
}

func (r *Run) records() bool { return r.Trace != nil && !r.over }

func (r *Run) emit(e trace.Event) {
	if race := r.race; race != nil {
		r.race = nil
		r.emit(*race)
	}
	if r.records() {
		e.Turn, e.Time = r.turns, r.now
		if len(r.events) < trace.DefaultLimit && !r.released {
			r.events = append(r.events, heldEvent{Event: e})
			return
		}
		r.releaseEvents()
		r.Trace.Add(e)
	}
}

// releaseEvents passes on all but the accesses to variables that have not raced.
func (r *Run) releaseEvents() {
	for _, e := range r.events {
		if e.variable != nil && !e.variable.raced {
			continue
		}
		if e.variable != nil {
			e.Object.ID = r.describe(recordOf(r, e.address, trace.Variable, func(o object) *object { return &o })).ID
		}
		r.Trace.Add(e.Event)
	}
	r.events, r.released, r.storing.value = nil, true, reflect.Value{}
}

func (r *Run) recordAccess(g *G, p unsafe.Pointer, writes bool, site *Site) {
	if !r.records() || r.released || site.What == "" {
		return
	}
	w := r.words[unsafe.Add(p, -int(uintptr(p)%wordSize))]
	if w == nil {
		return
	}
	w.raced = w.raced || r.Strategy.Preempts(nil, site.At)
	e := trace.Event{
		Kind: trace.ObjectChanged, Change: trace.Got, Object: trace.Object{Kind: trace.Variable, Name: site.What},
		Task: g.ID, Cause: g.cause(), Pos: g.Pos, Turn: r.turns, Time: r.now,
	}
	switch {
	case writes && site.Type != nil:
		r.storing.event, r.storing.value = len(r.events), reflect.NewAt(site.Type, p).Elem()
		fallthrough
	case writes:
		e.Change = trace.Put
	case site.Type != nil:
		e.Value = show(reflect.NewAt(site.Type, p).Elem())
	}
	if r.events = append(r.events, heldEvent{e, w, p}); len(r.events) > 2*trace.DefaultLimit {
		r.releaseEvents()
	}
}

func (r *Run) recordStored() {
	if r.storing.value.IsValid() {
		r.events[r.storing.event].Value, r.storing.value = show(r.storing.value), reflect.Value{}
	}
}

func (g *G) cause() trace.Cause {
	switch t := g.run.firing; {
	case g.ID != ClockID:
		return trace.Cause{Kind: trace.ByTask, Task: g.ID}
	case t != nil && t.sleeper != nil:
		return trace.Cause{Kind: trace.ByTimer, Timer: t.id, Task: t.sleeper.ID}
	case t != nil:
		return trace.Cause{Kind: trace.ByTimer, Timer: t.id}
	case g.run.steps == 0:
		return trace.Cause{Kind: trace.ByProgram}
	}
	return trace.Cause{Kind: trace.ByOutside}
}

// recordStop ends the turn of a goroutine that could go on.
func (r *Run) recordStop(g *G) {
	if g == nil || r.inTurn != g {
		return
	}
	e := trace.Event{Kind: trace.TaskPaused, Task: g.ID, Wait: trace.Wait{Kind: trace.ForTurn}}
	if g.Op != Exit { // which comes after its last line
		e.Pos = g.Pos
	}
	r.inTurn = nil
	r.emit(e)
	r.emit(trace.Event{Kind: trace.TaskWoken, Task: g.ID, Cause: g.cause()})
}

// recordTurn hears who takes the next step.
func (r *Run) recordTurn(g *G) {
	if !r.records() || r.inTurn == g {
		return
	}
	if r.recordStop(r.inTurn); g.ID == ClockID {
		return
	}
	kind := trace.TaskResumed
	if !g.started {
		kind, g.started = trace.TaskStarted, true
	}
	r.turns, r.inTurn = r.turns+1, g
	r.emit(trace.Event{Kind: kind, Task: g.ID})
}

func (r *Run) recordBlock(g *G) {
	if r.records() {
		r.recordWait(g, g.wait())
	}
}

func (r *Run) recordWait(g *G, wait trace.Wait) {
	e := trace.Event{Kind: trace.TaskPaused, Task: g.ID, Wait: wait, Pos: g.Pos}
	if wait.Kind == trace.ForSleep {
		e.Timer = r.timerIDs
	}
	r.inTurn = nil
	r.emit(e)
}

func (r *Run) recordFinish(g *G) {
	if g == r.finisher {
		r.recordStop(g) // it lingers: to the others it is about to end the program
		return
	}
	r.inTurn = nil
	r.emit(trace.Event{Kind: trace.TaskFinished, Task: g.ID})
}

// recordEnd hears of each goroutine that would end the program.
func (r *Run) recordEnd(g *G, crash *Crash) {
	if !r.records() {
		return
	}
	if r.flushLine(g); crash != nil {
		r.endErr = errors.New(crash.Message)
	}
	r.emit(trace.Event{Kind: trace.TaskFinished, Task: g.ID, Err: r.endErr, Failed: crash != nil, Pos: g.Pos})
}

func (g *G) recordChange(change trace.Change, describe func(*Run) trace.Object) {
	if r := g.run; r.records() {
		r.emit(trace.Event{Kind: trace.ObjectChanged, Change: change, Object: describe(r), Task: g.ID, Cause: r.last.cause(), Pos: g.Pos})
	}
}

func (r *Run) recordTransfer(change trace.Change, c *channel, g *G, value reflect.Value) {
	if r.records() {
		r.emit(trace.Event{Kind: trace.ObjectChanged, Change: change, Object: c.describe(r), Task: g.ID, Value: show(value), Cause: r.last.cause(), Pos: g.Pos})
	}
}

// show writes a value only if that calls none of the program's methods.
func show(value reflect.Value) string {
	switch kind := value.Kind(); {
	case value.Type() == reflect.TypeFor[time.Time]() || value.Type().NumMethod() > 0:
	case kind == reflect.String:
		return fmt.Sprintf("%.40q", value.String())
	case kind >= reflect.Bool && kind <= reflect.Complex128:
		return fmt.Sprint(value)
	}
	return ""
}

func (r *Run) recordTimer(kind trace.Kind, t *timer) {
	if r.records() {
		e := trace.Event{Kind: kind, Timer: t.id, Due: t.due, Length: t.length, Purpose: trace.ServesLibrary, Cause: r.last.cause()}
		if t.sleeper != nil {
			e.Task, e.Purpose = t.sleeper.ID, trace.EndsSleep
		}
		r.emit(e)
	}
}

func (r *Run) recordPrint(g *G, text []byte) {
	if !r.records() {
		return
	}
	for line := range bytes.Lines(text) {
		if r.line = append(r.line, line...); line[len(line)-1] == '\n' {
			r.flushLine(g)
		}
	}
}

func (r *Run) flushLine(g *G) {
	if len(r.line) > 0 {
		r.emit(trace.Event{Kind: trace.Printed, Task: g.ID, Text: string(bytes.TrimSuffix(r.line, []byte("\n"))), Cause: g.cause(), Pos: g.Pos})
		r.line = r.line[:0]
	}
}

func (r *Run) recordRace(f *Finding) {
	var accesses []trace.Access
	if !r.records() {
		return
	}
	for _, a := range f.Race {
		accesses = append(accesses, trace.Access{Task: a.TaskRef, Pos: a.Pos, Name: a.What, Writes: a.Writes})
	}
	r.race = &trace.Event{Kind: trace.Raced, Task: f.Race[1].ID, Pos: f.Race[1].Pos, Accesses: accesses}
}

// recordConclusion ends the trace. f is the deadlock or the leak, if there is one.
func (r *Run) recordConclusion(f *Finding, stopped bool) {
	if r.Trace == nil {
		return
	}
	if r.releaseEvents(); r.result.Abandoned && !stopped {
		return
	}
	r.flushLine(r.last)
	if r.finisher != nil && !r.over && !stopped { // it has lingered, and now ends the program
		r.recordTurn(r.finisher)
		r.recordEnd(r.finisher, r.putOff)
	}
	if r.over {
		r.over, r.now = false, r.endedAt
	}
	var stuck []trace.Blocked
	for i := 0; f != nil && i < len(f.Stuck); i++ {
		stuck = append(stuck, trace.Blocked{Task: f.Stuck[i].TaskRef, Wait: f.Stuck[i].Wait, Pos: f.Stuck[i].Pos})
	}
	switch {
	case stopped:
		r.endErr = loop.ErrInterrupted
	case f != nil && f.Kind == Deadlock:
		r.endErr = errors.New("deadlock: every goroutine waits")
		r.emit(trace.Event{Kind: trace.Deadlocked, Blocked: stuck, Err: r.endErr})
		stuck = nil
	case r.finisher == nil && (r.result.Cut || r.result.GaveUp):
		r.endErr = ErrUnfinished
	}
	r.emit(trace.Event{Kind: trace.RunEnded, Err: r.endErr, Blocked: stuck})
}

// ErrUnfinished ends a traced run that its program has not ended.
var ErrUnfinished = errors.New("the program was still running at the limit of a run")

package toy

import (
	"slices"
	"time"

	"github.com/loopbook/loopbook/internal/goroutine"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop/internal/explain"
	"github.com/loopbook/loopbook/loop/internal/fifo"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/loop"
)

// pollRoundsShown is how many rounds of nothing but polling are listed before
// the rest are counted.
const pollRoundsShown = 2

// A recorder tells a loop's story in the events of package loop. A turn is one
// round of the queue. The methods that the loop calls do nothing on a nil recorder.
type recorder struct {
	loop    *EventLoop
	trace   *loop.Trace
	began   time.Time
	stopTap func()
	ids     map[*Task]int

	causes fifo.Queue[trace.Cause] // why each task that the trace knows of, at the front of the queue, was queued
	cameBy trace.Cause             // and why the current one was

	turn, firstTurn, leftInTurn int
	current                     *Task
	stepBegan                   time.Time

	pollRounds int     // in a row
	polling    []*Task // the round that is being folded, or nil
	folded     int     // how many whole rounds of it have passed
}

func newRecorder(l *EventLoop) *recorder {
	if l.Trace == nil {
		return nil
	}
	return &recorder{loop: l, trace: l.Trace, began: time.Now(), ids: map[*Task]int{}}
}

func (r *recorder) now() time.Duration { return time.Since(r.began) }

func (r *recorder) emit(e loop.TraceEvent) {
	e.Turn, e.Time = r.turn, r.now()
	r.trace.Add(e)
}

func (r *recorder) begin() {
	if r != nil {
		r.stopTap = trace.Attend(r.trace, r.now, printer)
		r.firstTurn = r.turn
		r.emit(loop.TraceEvent{Kind: loop.RunStarted, Label: "toy"})
	}
}

// printer is a [trace.Printer]. Every task is a generator.
func printer(late bool) (other trace.Cause, running bool) {
	return trace.Cause{Kind: trace.ByOutside}, late || goroutine.IsGenerator()
}

var errPanicked = phrase.New("toy: a task panicked, which ends the loop")

func (r *recorder) end(returned bool) {
	if r == nil {
		return
	}
	defer r.stopTap()
	r.unfold()
	var err error
	switch {
	case returned:
		r.noteVanished()
	case r.current == nil || stopPressed():
		err = loop.ErrInterrupted
	default:
		err = errPanicked
		r.emit(loop.TraceEvent{Kind: loop.TaskFinished, Task: r.ids[r.current], Err: err, Failed: true, Held: time.Since(r.stepBegan)})
	}
	r.emit(loop.TraceEvent{Kind: loop.RunEnded, Err: err})
}

func stopPressed() bool {
	select {
	case <-host.Stop.Stopped():
		return true
	default:
		return false
	}
}

func (r *recorder) noteVanished() {
	if r.loop.Len() > 0 {
		return
	}
	for _, t := range r.loop.started {
		if id := r.ids[t]; id != 0 && !t.done {
			r.emit(loop.TraceEvent{Kind: loop.Annotated, Task: id, Label: "vanished", Text: phrase.Sprintf("nothing queued it again")})
		}
	}
}

// queueFrom returns a copy of the loop's queue, from position i on.
func (r *recorder) queueFrom(i int) []*Task {
	r.loop.mu.Lock()
	defer r.loop.mu.Unlock()
	return slices.Clone(r.loop.queue[min(i, len(r.loop.queue)):])
}

// notePushes announces what was pushed since the recorder last looked.
func (r *recorder) notePushes() {
	if r == nil {
		return
	}
	for _, t := range r.queueFrom(r.causes.Len()) {
		r.unfold()
		r.queued(t, r.current)
	}
}

func (r *recorder) queued(t, by *Task) {
	e := loop.TraceEvent{Kind: loop.TaskWoken, Task: r.ids[t], By: r.ids[by], Cause: r.cause(by)}
	if e.Task == 0 {
		r.ids[t], t.traced = len(r.ids)+1, true
		e.Kind, e.Task, e.Name, e.Text = loop.TaskSpawned, r.ids[t], t.name, t.name
		if by != nil {
			e.Pos = by.pausedAt
		}
	}
	r.causes.Push(e.Cause)
	r.emit(e)
}

// cause says who has queued a task, in a step of by's or, with nil, between steps.
func (r *recorder) cause(by *Task) trace.Cause {
	switch {
	case by != nil && by.done:
		return trace.Cause{Kind: trace.ByEnd, Task: r.ids[by]}
	case by != nil:
		return trace.Cause{Kind: trace.ByTask, Task: r.ids[by]}
	case r.turn == r.firstTurn:
		return trace.Cause{Kind: trace.ByProgram}
	}
	return trace.Cause{Kind: trace.ByOutside}
}

func (r *recorder) executing(t *Task) {
	if r == nil {
		return
	}
	if r.causes.Len() == 0 { // another goroutine has only just pushed it
		r.queued(t, nil)
	}
	if r.leftInTurn == 0 {
		r.beginTurn(t)
	}
	r.cameBy = r.causes.Pop()
	r.current, r.stepBegan = t, time.Now()
	if r.polling == nil {
		r.stepping(t)
	}
}

func (r *recorder) beginTurn(first *Task) {
	r.turn++
	r.leftInTurn = r.causes.Len()
	if r.polling != nil {
		return
	}
	round := append([]*Task{first}, r.queueFrom(0)...)[:r.causes.Len()]
	if r.pollRounds++; slices.ContainsFunc(round, func(t *Task) bool { return !t.polls || t.next == nil }) {
		r.pollRounds = 0
	}
	if r.pollRounds > pollRoundsShown {
		r.polling = round
	}
}

func (r *recorder) stepping(t *Task) {
	e := loop.TraceEvent{Kind: loop.TaskResumed, Task: r.ids[t], Cause: r.cameBy}
	if t.next == nil {
		e.Kind, e.Cause = loop.TaskStarted, trace.Cause{}
	}
	r.emit(e)
	if t.done && !t.polls {
		r.emit(loop.TraceEvent{Kind: loop.Annotated, Task: e.Task, Label: "woken twice", Text: phrase.Sprintf("it had ended already")})
	}
}

// executed is called before next is pushed.
func (r *recorder) executed(t, next *Task) {
	if r == nil {
		return
	}
	if r.polling != nil && next == t {
		r.current = nil
		r.causes.Push(r.cause(t))
		if r.leftInTurn--; r.leftInTurn == 0 {
			r.folded++
		}
		return
	}
	if r.polling != nil {
		r.unfold()
		r.stepping(t)
	}
	r.notePushes()
	r.leftInTurn--
	r.stepEnded(t, next, time.Since(r.stepBegan))
	r.current = nil
}

func (r *recorder) stepEnded(t, next *Task, held time.Duration) {
	e := loop.TraceEvent{Kind: loop.TaskPaused, Task: r.ids[t], Pos: t.pausedAt, Held: held}
	switch {
	case t.done:
		e.Kind, e.Pos = loop.TaskFinished, loop.Position{}
	case next == nil:
		e.Wait.Kind = trace.ForPush
	case next == t:
		e.Wait.Kind = trace.ForTurn
	default:
		r.queued(next, t)
		e.Wait.Kind, e.Awaited = trace.ForTask, []int{r.ids[next]}
	}
	e.Text = explain.Wait(&e.Wait, e.Awaited, func(int) string { return next.name })
	r.emit(e)
	if next != nil && e.Awaited == nil {
		r.queued(next, t)
	}
}

// unfold ends a stretch of polling: whole rounds are counted, and the polls of
// the round that was cut short are listed, so that the queue still adds up.
func (r *recorder) unfold() {
	round, rounds := r.polling, r.folded
	r.polling, r.folded, r.pollRounds = nil, 0, 0
	if round == nil {
		return
	}
	for _, t := range round {
		if rounds > 0 {
			r.emit(loop.TraceEvent{Kind: loop.Polled, Task: r.ids[t], Count: rounds})
		}
	}
	for _, t := range round[:(len(round)-r.leftInTurn)%len(round)] {
		id, wait := r.ids[t], trace.Wait{Kind: trace.ForTurn}
		itself := trace.Cause{Kind: trace.ByTask, Task: id}
		r.emit(loop.TraceEvent{Kind: loop.TaskResumed, Task: id, Cause: itself})
		r.emit(loop.TraceEvent{Kind: loop.TaskPaused, Task: id, Wait: wait, Text: explain.Wait(&wait, nil, nil)})
		r.emit(loop.TraceEvent{Kind: loop.TaskWoken, Task: id, By: id, Cause: itself})
	}
}

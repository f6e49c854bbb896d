package durable

import (
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable/internal/stored"
)

// Do is a step with no result. It runs run on a task of its own, commits the
// error that run returns, and only then returns that error. On replay it returns
// the stored error, and run is not called.
//
// The first run gets the stored form of the error too: test it with errors.Is or
// errors.As, not with == or a type assertion.
//
// Cancelling the awaiting task cancels run, and waits for it.
func Do(name string, run loop.Coro, opts ...StepOption) loop.Coro {
	return newStep(name, reflect.Value{}, run, opts)
}

// DoInto is [Step] without type parameters: run leaves its result in the
// variable that result points to, and a replay fills that variable.
func DoInto(name string, result any, run loop.Coro, opts ...StepOption) loop.Coro {
	pointer := reflect.ValueOf(result)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		panic(phrase.Sprintf("durable: DoInto needs a pointer to a variable, and got %T", result))
	}
	return newStep(name, pointer.Elem(), run, opts)
}

func newStep(name string, result reflect.Value, code loop.Coro, opts []StepOption) loop.Coro {
	if code == nil {
		panic(phrase.Sprintf("durable: step %q needs a coroutine, and got nil", name))
	}
	return loop.Named(name, func(t *loop.Task) error {
		s := &step{start: start{name: name}, code: code, result: result}
		for _, opt := range opts {
			opt(&s.retry)
		}
		return s.await(t)
	})
}

// StepID returns the ID of the step that t is running. A workflow's steps count
// from 1, in the order in which they begin. It panics outside a step.
func StepID(t *loop.Task) int { return int(stepOf(t, "StepID").number) }

// IdempotencyKey names the step that t is running: the workflow's ID, a slash
// and the step's ID. It is the same on every attempt and after every crash. A
// service that remembers keys can therefore refuse to do the work twice.
// It panics outside a step.
func IdempotencyKey(t *loop.Task) string {
	s := stepOf(t, "IdempotencyKey")
	return s.run.id + "/" + strconv.FormatInt(s.number, 10)
}

func stepOf(t *loop.Task, caller string) *step {
	s, ok := t.Value(placeKey{}).(*step)
	if !ok {
		panic(phrase.Sprintf("durable: %s belongs inside a step: give it the t of the function that is passed to Do or Step", caller))
	}
	return s
}

// A step is one await of Do, Step or Sleep.
type step struct {
	start
	run       *run
	code      loop.Coro
	result    reflect.Value // not valid if there is none
	retry     retry
	remaining *time.Duration // of a Sleep

	// The awaiting task's side.
	wake       *loop.Promise
	cancels    int64
	checkpoint *checkpoint

	// The side of the task that runs the code.
	task          *loop.Task
	attempts      int64
	concluded     bool
	exact         string // of its result
	failure       stored.Failure
	failureStored bool
}

func (s *step) String() string { return phrase.Sprintf("step %d %q", s.number, s.name) }

func (s *step) await(t *loop.Task) error {
	switch place := t.Value(placeKey{}).(type) {
	case *run:
		s.run = place
	case *step:
		err := phrase.Errorf("%w: step %q is inside %v of workflow %q, whose replay would skip it; call it from the workflow, or make it plain code",
			ErrMisplaced, s.name, place, place.run.id)
		place.run.halt(err)
		// As in refuse, a retry must not spin.
		_ = t.Await(loop.Sleep(0))
		return err
	default:
		return phrase.Errorf("%w: step %q is outside any workflow; run it inside store.Workflow", ErrMisplaced, s.name)
	}

	r := s.run
	if err := s.begin(); err != nil {
		return r.refuse(t, err)
	}
	for s.checkpoint == nil {
		if r.live && s.task == nil && !s.concluded && r.past.ended[s.number] == nil {
			s.launch(t)
		}
		s.wake = &loop.Promise{Describe: s.String}
		err := t.Await(s.wake.Wait)
		if r.halted() {
			return s.haltError()
		}
		if err != nil {
			s.interrupt()
		}
	}
	return s.report(t)
}

// haltError is what a step returns to code that is being unwound. If it had
// failed before a simulated crash, its own error is in the chain, as on replay.
func (s *step) haltError() error {
	r := s.run
	if r.crashNote == "" || !s.failureStored {
		return r.cause
	}
	return fmt.Errorf("%w%.0w", r.cause, s.failure.Decode(r.answers, s.number))
}

// begin takes the step's ID. Nothing has been awaited yet, so IDs follow the
// order in which the loop runs the tasks.
func (s *step) begin() error {
	r := s.run
	if r.halted() {
		return r.cause
	}
	r.schedule()
	r.lastStep++
	s.number, s.follows = r.lastStep, r.passed
	if err := r.checkStart(s); err != nil {
		return err
	}
	if s.result.IsValid() {
		if err := stored.CheckType(s.result.Type()); err != nil {
			return s.unstorable(err)
		}
	}
	r.steps[s.number] = s

	switch ended := r.past.ended[s.number]; {
	case ended != nil && !r.ordered():
		// The flaw of a lone counter: results come in the order of asking.
		r.waiting = append(r.waiting, *ended)
		r.schedule()
	case ended != nil:
	case !r.live:
		r.heldBack = append(r.heldBack, func() { s.wake.Resolve(nil) })
	case r.past.finished():
		return r.pastTheEnd()
	}
	return nil
}

func (s *step) unstorable(err error) error {
	return phrase.Errorf("%w: %v of workflow %q returns %v: %w", ErrUnstorable, s, s.run.id, s.result.Type(), err)
}

func (s *step) launch(t *loop.Task) {
	s.began = s.run.clock.now()
	if s.cancels > 0 { // during the replay, so there is no need to run it again
		s.conclude(loop.ErrCancelled)
		return
	}
	s.task = t.Spawn(s.perform, loop.InScope(nil), loop.WithName(s.name))
}

// interrupt passes a cancellation on. The step goes on waiting for its
// checkpoint, which says how the code took it.
func (s *step) interrupt() {
	s.cancels++
	if s.task == nil || s.concluded {
		return
	}
	s.task.Cancel()
	if s.attempts == 0 { // it will never start
		s.conclude(loop.ErrCancelled)
	}
}

func (s *step) receive(c *checkpoint) {
	s.checkpoint = c
	s.wake.Resolve(nil)
}

// report reads the step's outcome from its checkpoint. The first run does so
// too, so that a replay can differ from it in nothing.
func (s *step) report(t *loop.Task) error {
	r, c := s.run, s.checkpoint
	if !s.concluded {
		s.note(t, labelReplayed)
		s.failure.JSON = c.result
		if len(r.past.details) > 0 {
			s.exact = r.past.details[exactDetail(s.number)]
		}
	}
	switch {
	case s.cancels < c.interrupted && r.ordered():
		return r.refuse(t, r.mismatch("%v was cancelled, and now is not", s))
	case s.cancels > c.interrupted: // the code had ended, but the cancellation came first in the history
		return loop.ErrCancelled
	case c.outcome != statusDone:
		return s.failure.Decode(r.answers, s.number)
	case !s.result.IsValid():
		return nil
	case c.result == "":
		return r.refuse(t, r.mismatch("%v had no result, and now returns %v", s, s.result.Type()))
	}
	if err := (stored.Value{JSON: c.result, Exact: s.exact}).Decode(s.result); err != nil {
		return r.refuse(t, r.mismatch("%v stored %s, and now returns %v: %v", s, stored.Abridge(c.result), s.result.Type(), err))
	}
	return nil
}

package durable

import (
	"errors"
	"strconv"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable/internal/stored"
)

// The labels of the notes that a run pins on its tasks, for a timeline.
const (
	labelStep     = "ran"
	labelRerun    = "re-run"
	labelReplayed = "replayed"
	labelCrash    = "crash"
)

// perform is the coroutine of the step's own task.
func (s *step) perform(t *loop.Task) error {
	r := s.run
	defer func() {
		r.stepTasks = append(r.stepTasks, t)
		r.schedule()
	}()
	t.SetValue(placeKey{}, s)
	s.announce(t)
	err := s.attempt(t)
	s.conclude(err)
	return err
}

func (s *step) announce(t *loop.Task) {
	r := s.run
	earlier := r.past.begun[s.number]
	switch {
	case s.remaining != nil:
		s.setDeadline(earlier)
	case earlier == nil:
		r.underWay.add(r.store.db, r.past.key, s.start)
	}
	if earlier == nil {
		s.note(t, labelStep)
	} else {
		s.note(t, labelRerun)
	}
}

func (s *step) note(t *loop.Task, label string) {
	t.Annotate(label, "#"+strconv.FormatInt(s.number, 10)+" "+s.name)
	if s.run.watch != nil {
		s.run.watch(label, s.name)
	}
}

// conclude turns the end of the step's code into a checkpoint.
func (s *step) conclude(err error) {
	r := s.run
	s.concluded = true
	if r.halted() {
		return
	}
	c := checkpoint{
		kind: kindStep, number: s.number, name: s.name, follows: s.follows,
		outcome: statusDone, interrupted: s.cancels, attempts: s.attempts, began: s.began,
	}
	var details []detail
	switch {
	case stopsRun(err):
		r.halt(err)
		return
	case err != nil:
		s.failure = stored.EncodeError(err)
		c.outcome, c.result = statusFailed, s.failure.JSON
		if errors.Is(err, loop.ErrCancelled) {
			c.outcome = statusCancelled
		}
	case s.result.IsValid():
		value, err := stored.Encode(s.result)
		if err != nil {
			r.halt(s.unstorable(err))
			return
		}
		if c.result, s.exact = value.JSON, value.Exact; s.exact != "" {
			details = []detail{{exactDetail(s.number), s.exact}}
		}
	}
	if c.outcome == statusCancelled && !r.ordered() { // DBOS stores nothing for it
		r.waiting = append(r.waiting, c)
		r.schedule()
		return
	}
	s.failureStored = r.record(c, details...) && c.outcome == statusFailed
}

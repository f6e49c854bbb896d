package durable

import (
	"maps"
	"slices"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop/durable/internal/stored"
)

// A past is a history, indexed for comparison with the code that replays it.
type past struct {
	history
	isNew bool
	ended map[int64]*checkpoint // by step ID
	begun map[int64]*start      // every step that the history mentions
}

func (p *past) finished() bool { return p.header.status != statusUnfinished }

func (p *past) index() {
	p.ended = make(map[int64]*checkpoint, len(p.checkpoints))
	p.begun = make(map[int64]*start, len(p.checkpoints))
	for i := range p.starts {
		p.begun[p.starts[i].number] = &p.starts[i]
	}
	for i := range p.checkpoints {
		if c := &p.checkpoints[i]; c.kind == kindStep {
			p.ended[c.number] = c
			p.begun[c.number] = &start{number: c.number, name: c.name, follows: c.follows}
		}
	}
}

// load reads the workflow's history, and creates one if there is none.
func (r *run) load() error {
	db, p, origin := r.store.db, &r.past, r.loop.Now()
	err := r.await(phrase.Sprintf("the history of %s", r.id), job{run: func() error {
		if err := db.load(r.id, &p.history); err != nil || p.key != 0 {
			p.index()
			return err
		}
		now := time.Now().UnixNano()
		p.header = header{id: r.id, scheme: r.scheme, status: statusUnfinished, began: now, updated: now}
		p.isNew = true
		if origin != 0 {
			p.details = map[string]string{clockDetail: origin.String()}
		}
		return db.create(&p.history)
	}})
	switch {
	case err != nil:
		return err
	case p.header.scheme == schemeCounter && r.ordered():
		return r.mismatch("it was begun with CounterOnly, and now runs without")
	case p.header.scheme != r.scheme:
		return r.mismatch("it was begun without CounterOnly, and now runs with it")
	}
	r.recorded = int64(len(p.checkpoints))
	r.answers.Earlier = p.details
	r.clock.resume(r)
	return nil
}

func (r *run) mismatch(format string, args ...any) error {
	return phrase.Errorf("%w: workflow %q: %s. Restore the code, or start afresh with a new ID or Delete(%[2]q)",
		ErrMismatch, r.id, phrase.Part(format, args...))
}

// refused explains why the code may not go on from a call of errors.As.
func (r *run) refused(refusal *stored.Refusal) error {
	if refusal.Changed {
		return r.mismatch("step %d failed, and %s", refusal.Step, refusal.Reason)
	}
	return phrase.Errorf("%w: step %d of workflow %q failed, and %s", ErrUnstorable, refusal.Step, r.id, refusal.Reason)
}

// checkStart compares a step that begins with the one that had its ID.
func (r *run) checkStart(s *step) error {
	switch then := r.past.begun[s.number]; {
	case then == nil:
	case then.name != s.name:
		return r.mismatch("step %d was %q, and is now %q", s.number, then.name, s.name)
	case then.follows != s.follows && r.ordered():
		return r.mismatch("step %d was %q, begun after %s, and is now %q, begun after %s",
			s.number, then.name, moment(then.follows), s.name, moment(s.follows))
	}
	return nil
}

func moment(checkpoints int64) phrase.Fragment {
	if checkpoints == 0 {
		return phrase.Part("the start")
	}
	return phrase.Part("checkpoint %d", checkpoints)
}

// checkAllBegun finds a recorded step that the code has not come to. The mismatch takes its ID and name.
func (r *run) checkAllBegun(mismatch string) error {
	first := int64(0)
	for number := range r.past.begun {
		if number > r.lastStep && (first == 0 || number < first) {
			first = number
		}
	}
	if first == 0 {
		return nil
	}
	return r.mismatch(mismatch, first, r.past.begun[first].name)
}

// unexpected explains why the code cannot take c, which is next.
func (r *run) unexpected(c *checkpoint) error {
	if c.kind == kindStep {
		return r.mismatch("step %d was %q, and now the code waits for %s without beginning it", c.number, c.name, r.awaited())
	}
	return r.mismatch("checkpoint %d was a sleep or timeout of %s, set after %s, and now the code waits for %s",
		c.position, c.name, moment(c.follows), r.awaited())
}

// pastTheEnd explains that the code goes on where its history has finished.
func (r *run) pastTheEnd() error {
	return r.mismatch("it finished after %s, and now goes on to %s", moment(r.recorded), r.awaited())
}

// awaited names the newest thing that the code waits for.
func (r *run) awaited() any {
	switch {
	case len(r.steps) > 0:
		return r.steps[slices.Max(slices.Collect(maps.Keys(r.steps)))].String()
	case len(r.timers) > 0:
		return phrase.Part("a sleep or timeout")
	}
	return phrase.Part("something other than a step")
}

// Reading, 5 of 6: Gather.
//
// In the toy, two children with one waiter woke it twice. Gather goes further in
// one way: a future stands between them, counts the children, and wakes it once.

package loop

// Gather spawns a task for each coroutine, in order, and waits for them all.
// They start in that order, and finish in any. The first error ends the wait
// and is returned; the other tasks go on. Cancelling the waiter cancels them.
func Gather(cs ...Coro) Coro {
	return func(t *Task) error {
		return new(gathering).gather(t, cs)
	}
}

// GatherAll is like [Gather], but waits for every task whatever happens, and
// sets *errs to their errors, one for each coroutine. Its own error is nil
// unless the waiter was cancelled.
func GatherAll(errs *[]error, cs ...Coro) Coro {
	return func(t *Task) error {
		need(errs != nil, "GatherAll needs a place for the errors, such as &errs")
		g := &gathering{waitsForAll: true}
		err := g.gather(t, cs)
		*errs = make([]error, len(cs))
		for i, child := range g.children {
			(*errs)[i] = child.Err()
		}
		return err
	}
}

// A gathering is a future that counts its children as they finish.
type gathering struct {
	future
	parent          *Task
	children        []*Task
	finished        int
	waitsForAll     bool
	cancelRequested bool
}

func (g *gathering) gather(t *Task, cs []Coro) error {
	if !t.isCaller() {
		return t.misused()
	}
	if len(cs) == 0 {
		return nil
	}
	g.loop, g.parent, g.children = t.loop, t, make([]*Task, len(cs))
	for i, c := range cs {
		g.children[i] = t.Spawn(c)
		g.children[i].addWaiter(g) // the gathering waits for each child,
	}
	return t.pause(g) // and the task for the gathering
}

// run is queued by each child's end.
func (g *gathering) run(child *future) {
	g.finished++
	switch {
	case g.done.Load():
		if isFailure(g.err) && isOrdinary(child.err) {
			_ = child.retrieve() // the first failure stands for the later ones
		}
	case child.err != nil && !g.waitsForAll:
		g.completeAs(child)
	case g.finished < len(g.children):
		// Others are still to come.
	case g.cancelRequested:
		g.complete(ErrCancelled)
	default:
		g.complete(nil)
	}
}

// cancel passes the request on. The children's ends complete the gathering.
func (g *gathering) cancel() (passed bool) {
	if g.done.Load() {
		return false
	}
	for _, child := range g.children {
		if child.cancel() {
			passed, g.cancelRequested = true, true
		}
	}
	return passed
}

package loop

// Gather spawns a task for each coroutine, in order, and waits for them all.
// They start in that order, and finish in any. The first error ends the wait
// and is returned; the other tasks go on. Cancelling the waiter cancels them.
func Gather(cs ...Coro) Coro {
	return func(t *Task) error {
		g := &gathering{}
		return g.gather(t, cs)
	}
}

// GatherAll is like [Gather], but waits for every task whatever happens, and
// sets *errs to their errors, one for each coroutine. Its own error is nil
// unless the waiter was cancelled.
func GatherAll(errs *[]error, cs ...Coro) Coro {
	return func(t *Task) error {
		if errs == nil {
			panic("loop: GatherAll needs a place for the errors, such as &errs, and got nil")
		}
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
	g.loop, g.children = t.loop, make([]*Task, len(cs))
	ticks := t.loop.watchdog.ticks.Load()
	for i, c := range cs {
		g.children[i] = t.loop.spawn(c, t, nil)
		g.children[i].listen(g)
	}
	t.loop.watchdog.ticks.Store(ticks) // a million spawns take a while, and the task cannot help that
	return t.pause(g)
}

func (g *gathering) run(child *future) {
	g.finished++
	switch {
	case g.done.Load():
		// An error after the first is dropped, but a panic is still reported.
		if !isPanic(child.err) {
			_ = child.retrieve()
		}
	case child.err != nil && !g.waitsForAll:
		g.finish(child.retrieve())
	case g.finished < len(g.children):
	case g.cancelRequested:
		g.finish(ErrCancelled)
	default:
		g.finish(nil)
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

func (g *gathering) describe(*future) string { return "Gather hears that a task has finished" }

func (g *gathering) explain() reason { return waitingForTasks("Gather", g.children) }

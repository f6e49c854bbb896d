package story

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/tutorial/internal/state"
)

// The names of things.

func (c *cast) unnamed(id int) string {
	if c.goroutines && id > 0 {
		return say("goroutine %d", id)
	}
	switch id {
	case callbacks:
		return say("callbacks")
	case outside:
		return c.either(say("goroutines"), say("threads"))
	case unknown:
		return say("unknown")
	}
	return say("task-%d", id)
}

func callbackName(e *trace.Event) string { return cmp.Or(tidy(e.Name, nameWidth), say("a function")) }

// kindName is the name of the type, which is the same in any language.
func (c *cast) kindName(kind trace.ObjectKind) string {
	if c.goroutines && kind != trace.WaitGroup {
		return string(kind)
	}
	return cmp.Or(map[trace.ObjectKind]string{
		trace.Lock: "Lock", trace.Semaphore: "Semaphore", trace.Flag: "Event", trace.Queue: "Queue",
		trace.Condition: "Condition", trace.Barrier: "Barrier", trace.WaitGroup: "WaitGroup",
	}[kind], string(kind))
}

func (c *cast) objectName(id int) string {
	switch p := c.objects[id]; {
	case p == nil:
		return say("something")
	case p.only:
		return say("the %s", p.label)
	default:
		return p.label
	}
}

func gaugeName(p *prop) string {
	switch {
	case p.Kind == trace.Semaphore:
		return say("%s: free", p.label)
	case p.Kind == trace.Lock:
		return p.label
	case p.Capacity > 0:
		return say("%s of %s", p.label, phrase.Number(p.Capacity))
	}
	return p.label
}

func (c *cast) names(tasks []int) []string {
	var names []string
	for _, id := range tasks[:min(len(tasks), maxNamed)] {
		names = append(names, c.name(id))
	}
	return names
}

// What a task waits for. Each can follow "waits for".

// wait says nothing that could change while the task waits.
func (w wording) wait(wait trace.Wait, awaited []int, call string) string {
	if w.goroutines && wait.Kind != trace.ForSleep {
		return w.goroutineWait(wait)
	}
	object, tasks := w.objectName(wait.Object.ID), strings.Join(w.names(awaited), ", ")
	if len(awaited) > maxNamed {
		tasks += ", …"
	}
	switch wait.Kind {
	case trace.ForTurn:
		return say("its next turn")
	case trace.ForSleep:
		if call != "" && w.untimed {
			return tidy(call, nameWidth)
		}
		if call != "" {
			return say("%s (%s)", tidy(call, nameWidth), Time(wait.Length))
		}
		return say("%s(%s)", w.term("Sleep"), Time(wait.Length))
	case trace.ForPush:
		return say("somebody to push it")
	case trace.ForTask:
		return cmp.Or(tasks, say("a task"))
	case trace.ForShield:
		return say("%s(%s)", w.term("Shield"), tasks)
	case trace.ForGather:
		return say("%s(%s)", w.term("Gather"), tasks)
	case trace.ForAll:
		return w.term("Wait(AllDone)")
	case trace.ForFirst:
		return w.term("Wait(FirstDone)")
	case trace.ForFirstError:
		return w.term("Wait(FirstError)")
	case trace.ForGroup:
		return say("its %s", w.term("Group"))
	case trace.ForAsCompleted:
		return w.term("AsCompleted")
	case trace.ForFuture:
		return say("a Future")
	case trace.ForThread:
		return w.either(say("its Blocking call"), say("its call in a thread"))
	case trace.ForPermit:
		return say("a permit of %s", object)
	case trace.ForValue:
		return say("a value from %s", object)
	case trace.ForRoom:
		return say("room in %s", object)
	case trace.ForJoin:
		return say("%s on every value of %s", w.term("TaskDone"), object)
	default:
		return cmp.Or(tidy(phrase.Shown(wait.Label), textWidth), object)
	}
}

// waitNow also says who holds a lock, as things stand.
func (w wording) waitNow(t *state.Task) string {
	var holders []trace.TaskRef
	if o := w.state.Object(t.Wait.Object.ID); o != nil {
		holders = o.Holders
	}
	return w.held(w.wait(t.Wait, t.Awaited, t.Call), t.Wait, holders, w.hasEnded)
}

// waitInBrief keeps of waitNow what tells most.
func (w wording) waitInBrief(t *state.Task) string {
	switch o := w.state.Object(t.Wait.Object.ID); {
	case t.Wait.Kind == trace.ForLock && o != nil && len(o.Holders) > 0:
		return say("held by %s", w.holders(o.Holders))
	case w.goroutines:
		return w.goroutineWaitInBrief(t.Wait)
	case t.Wait.Kind == trace.ForGather:
		return w.term("Gather")
	case t.Wait.Kind == trace.ForPermit:
		return say("a permit")
	case t.Wait.Kind == trace.ForValue:
		return say("a value")
	case t.Wait.Kind == trace.ForRoom:
		return say("room")
	case t.Wait.Kind == trace.ForJoin:
		return w.term("TaskDone")
	case t.Wait.Kind == trace.ForThread:
		return w.term("Blocking")
	}
	return w.waitNow(t)
}

// waitThen says it as things stood at a pause.
func (w wording) waitThen(pause *trace.Event) string {
	wait := w.wait(pause.Wait, pause.Awaited, w.state.Task(pause.Task).Call)
	return w.held(wait, pause.Wait, pause.Wait.Object.Holders, func(t trace.TaskRef) bool { return t.Finished })
}

func (w wording) held(wait string, of trace.Wait, holders []trace.TaskRef, hasEnded func(trace.TaskRef) bool) string {
	switch {
	case of.Kind != trace.ForLock && of.Kind != trace.ForReadLock || isBehindAWriter(of) || len(holders) == 0:
		return wait
	case len(holders) == 1 && hasEnded(holders[0]):
		return say("%s that %s never released", wait, w.holders(holders))
	}
	return say("%s held by %s", wait, w.holders(holders))
}

func (w wording) hasEnded(t trace.TaskRef) bool {
	return t.Finished || t.ID != 0 && w.state.Task(t.ID).Ended()
}

func (w wording) holders(holders []trace.TaskRef) string {
	var names []string
	for _, t := range holders[:min(len(holders), maxNamed)] {
		if t.ID == 0 {
			names = append(names, say("%s of another run", tidy(t.Name, nameWidth)))
		} else {
			names = append(names, w.name(t.ID))
		}
	}
	return some(names, len(holders))
}

func (w wording) sayStatus(t *state.Task) string {
	switch {
	case t.Ended():
		return [...]string{Finished: say("has finished"), Failed: say("has failed"), Cancelled: say("was cancelled")}[outcomeOf(t.End)]
	case t.Waiting():
		return say("waits for %s", w.waitNow(t))
	case w.ending.over:
		return say("was still on its way")
	case t.Wait.Kind == "":
		return say("has not started")
	}
	return say("can run")
}

// The items of the panels.

func (w wording) readyItem(e *trace.Event) string {
	switch {
	case e.Kind != trace.CallbackQueued:
		return w.name(e.Task)
	case !e.Internal:
		return say("call %s", callbackName(e))
	}
	switch owner := w.name(e.Owner); e.Purpose {
	case trace.EndsSleep:
		return say("(%s's %s runs out)", owner, w.term("Sleep"))
	case trace.EndsTimeout:
		return say("(%s's %s runs out)", owner, w.term("WaitFor"))
	case trace.TellsGather, trace.TellsWait, trace.TellsGroup, trace.TellsShield, trace.TellsAsCompleted:
		return say("(%s is told that a task has ended)", owner)
	default:
		return say("(the loop's own work)")
	}
}

func (w wording) timerItem(timer *state.Timer) string {
	due, owner, length := Time(w.dues[timer.Timer]), w.name(timer.Task), Time(timer.Length)
	switch {
	case timer.Call != "":
		return say("at %s: %s's wait for %s (%s)", due, owner, tidy(timer.Call, nameWidth), length)
	case timer.Purpose == trace.EndsSleep:
		return say("at %s: %s's %s(%s)", due, owner, w.term("Sleep"), length)
	case w.goroutines:
		return say("at %s: a timer of %s", due, length)
	case timer.Purpose == trace.EndsTimeout:
		return say("at %s: %s's %s(%s)", due, owner, w.term("WaitFor"), length)
	case timer.Purpose == trace.CallsFunction:
		return say("at %s: call %s", due, callbackName(timer.Event))
	}
	return say("at %s: a library's timer", due)
}

func (w wording) waitingItem(t *state.Task) string {
	left := slices.DeleteFunc(slices.Clone(t.Awaited), func(id int) bool { return w.state.Task(id).Ended() })
	wait := w.waitNow(t)
	switch {
	case len(left) == 0 || t.Wait.Kind == trace.ForTask || t.Wait.Kind == trace.ForShield:
		return say("%s → %s", w.name(t.ID), wait)
	case t.Wait.Kind == trace.ForGather:
		wait = w.term("Gather")
	}
	return say("%s → %s: %s", w.name(t.ID), wait, some(w.names(left), len(left)))
}

func (w wording) sharedItem(o *state.Object) string {
	name, level := w.objects[o.ID].label, phrase.Number(o.Level)
	switch {
	case w.goroutines && o.Kind != trace.Lock:
		return goroutinesItem(name, o)
	case o.Kind == trace.Lock && len(o.Holders) == 0:
		return say("%s: free", name)
	case o.Kind == trace.Lock:
		return say("%s: held by %s", name, w.holders(o.Holders))
	case o.Kind == trace.Semaphore:
		return say("%s: %s free", name, count(o.Level, "1 permit", "%s permits"))
	case o.Kind == trace.Flag && o.Level > 0:
		return say("%s: set", name)
	case o.Kind == trace.Flag:
		return say("%s: not set", name)
	case o.Kind == trace.Barrier:
		return say("%s: %s of %s have arrived", name, level, phrase.Number(o.Capacity))
	case o.Kind != trace.Queue:
		return name
	case o.Capacity > 0:
		return say("%s: holds %s of %s", name, level, phrase.Number(o.Capacity))
	}
	return say("%s: holds %s", name, level)
}

func outputItem(number int, line string) string { return say("%d %s", number, tidy(line, textWidth)) }

func earlierLines(n int) string { return count(n, "… 1 earlier line", "… %s earlier lines") }

package story_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/internal/storytest"
)

// A witness is a random program that keeps its own account of what it does, and
// never looks at an event. It prints the number of each entry as it makes it, which
// is all that ties the account to a story.
type witness struct {
	entries []entry
	parent  map[string]string
	group   map[string]string // whose Group a task is in
	started map[string]*loop.Task
	err     error

	now     moment
	random  *rand.Rand
	budget  int
	loop    *loop.EventLoop
	print   func(string)
	handles map[string]*loop.Task
	spawned []string // the keys of handles, oldest first

	locks [2]loop.Lock
	event loop.Event
	sem   *loop.Semaphore
	queue *loop.Queue[int]
}

// An entry is one thing that a task or a callback did, and how things stood afterwards.
type entry struct {
	who, verb, object string
	err               error
	moment
}

type moment struct {
	time              time.Duration
	holders           [2]string
	queued, inside    int // values in the queue, and tasks with a permit
	set               bool
	waits             map[string]wait
	timers            []timer
	outcomes          map[string]string
	unfinishedInQueue int
}

type wait struct {
	name  string // as a learner would call it
	tasks []string
	since int // the entry
}

// goesOn reports whether a task can take a turn within the wait, and log nothing: a
// Group may have tasks left, and another task may have got to the queue first.
func (w wait) goesOn() bool {
	return w.name == "its Group" || w.name == "room in the Queue" || w.name == "a value from the Queue"
}

type timer struct {
	owner, call string
	due         time.Duration
}

const (
	permits   = 2
	queueSize = 2
	maxTasks  = 10
)

var errBurnt = errors.New("burnt")

func testify(seed uint64) (*witness, *loop.Trace) {
	w := &witness{
		random: rand.New(rand.NewPCG(seed, 13)), budget: 45,
		started: map[string]*loop.Task{}, parent: map[string]string{}, group: map[string]string{}, handles: map[string]*loop.Task{},
		now: moment{waits: map[string]wait{}, outcomes: map[string]string{}},
		sem: loop.NewSemaphore(permits), queue: loop.NewQueue[int](queueSize),
	}
	trace := storytest.Record(loop.Named("main", func(t *loop.Task) error {
		w.loop, w.print = t.Loop(), storytest.Printer(t)
		w.err = w.live("main", func(t *loop.Task, me string) error {
			for i := range w.locks { // so that they are numbered in this order
				_ = w.locked(t, me, i, func() error { return nil }, true)
			}
			return w.gather(t, me, 2)
		})(t)
		return w.err
	}))
	// A task that returns nil with a cancellation still to hear counts as cancelled.
	for _, e := range w.entries {
		for name, how := range e.outcomes {
			if how == "finished" && w.started[name].Cancelled() {
				e.outcomes[name] = "ended as cancelled"
			}
		}
	}
	return w, trace
}

func (w *witness) log(who, verb, object string, err error) {
	w.now.time = w.loop.Now()
	now := w.now
	now.waits, now.timers, now.outcomes = maps.Clone(now.waits), slices.Clone(now.timers), maps.Clone(now.outcomes)
	w.entries = append(w.entries, entry{who, verb, object, err, now})
	w.print(strconv.Itoa(len(w.entries) - 1))
}

func outcome(err error) string {
	switch {
	case err == nil:
		return "finished"
	case errors.Is(err, loop.ErrCancelled):
		return "ended as cancelled"
	}
	return "failed"
}

func (w *witness) live(name string, body func(t *loop.Task, me string) error) loop.Coro {
	return loop.Named(name, func(t *loop.Task) error {
		w.started[name] = t
		w.log(name, "starts", "", nil)
		err := body(t, name)
		w.now.outcomes[name] = outcome(err)
		w.log(name, "ends", "", err)
		return err
	})
}

// children makes up to n tasks, which the caller is about to spawn.
func (w *witness) children(me string, n, depth int) (names []string, coros []loop.Coro) {
	for range min(n, maxTasks-len(w.parent)) {
		name := "t" + strconv.Itoa(len(w.parent))
		w.parent[name] = me
		names = append(names, name)
		coros = append(coros, w.live(name, func(t *loop.Task, me string) error { return w.steps(t, me, depth) }))
	}
	return names, coros
}

func (w *witness) beginWait(me, name string, tasks []string) {
	w.now.waits[me] = wait{name, tasks, len(w.entries)}
	w.log(me, "awaits", name, nil)
}

// endWait calls gained, if there is one and the wait has succeeded, before it logs.
func (w *witness) endWait(me string, err error, gained func()) error {
	name := w.now.waits[me].name
	if delete(w.now.waits, me); err == nil && gained != nil {
		gained()
	}
	w.log(me, "returns", name, err)
	return err
}

func (w *witness) await(t *loop.Task, me, name string, c loop.Coro, gained func(), tasks ...string) error {
	w.beginWait(me, name, tasks)
	return w.endWait(me, t.Await(c), gained)
}

func (w *witness) setTimer(owner, call string, d time.Duration) (remove func()) {
	set := timer{owner, call, w.loop.Now() + d}
	w.now.timers = append(w.now.timers, set)
	return func() {
		i := slices.Index(w.now.timers, set)
		w.now.timers = slices.Delete(w.now.timers, i, i+1)
	}
}

func lockName(i int) string { return fmt.Sprintf("Lock #%d", i+1) }

func (w *witness) locked(t *loop.Task, me string, i int, body func() error, release bool) error {
	if err := w.await(t, me, lockName(i), w.locks[i].Acquire, func() { w.now.holders[i] = me }); err != nil {
		return err
	}
	err := body()
	if release {
		w.locks[i].Release()
		w.now.holders[i] = ""
		w.log(me, "releases", lockName(i), nil)
	}
	return err
}

func (w *witness) gather(t *loop.Task, me string, depth int) error {
	names, coros := w.children(me, 2+w.random.IntN(2), depth)
	return w.await(t, me, "Gather("+strings.Join(names, ", ")+")", loop.Gather(coros...), nil, names...)
}

func (w *witness) steps(t *loop.Task, me string, depth int) error {
	for range 1 + w.random.IntN(4) {
		if w.budget--; w.budget < 0 {
			return nil
		}
		if err := w.step(t, me, depth); err != nil && w.random.IntN(4) > 0 {
			return err
		}
	}
	return nil
}

// other picks some spawned task, or returns "".
func (w *witness) other(me string) string {
	if len(w.spawned) == 0 {
		return ""
	}
	if name := w.spawned[w.random.IntN(len(w.spawned))]; name != me {
		return name
	}
	return ""
}

// act does something that needs no await, so that a callback can do it too.
func (w *witness) act(me string) {
	switch other := w.other(""); w.random.IntN(4) {
	case 0:
		w.event.Set()
		w.now.set = true
		w.log(me, "sets", "the Event", nil)
	case 1:
		for w.now.unfinishedInQueue > 0 {
			w.queue.TaskDone()
			w.now.unfinishedInQueue--
			w.log(me, "marks", "the Queue", nil)
		}
	default:
		if other != "" {
			w.handles[other].Cancel()
			w.log(me, "cancels", other, nil)
		}
	}
}

func (w *witness) step(t *loop.Task, me string, depth int) error {
	length, other := time.Duration(1+w.random.IntN(3))*time.Second, w.other(me)
	body := func() error { return w.steps(t, me, depth-1) }
	sleep := func() error {
		name := fmt.Sprintf("Sleep(%v)", length)
		defer w.setTimer(me, name, length)()
		return w.await(t, me, name, loop.Sleep(length), nil)
	}
	if depth <= 0 {
		body = sleep
	}
	switch w.random.IntN(24) {
	case 0:
		return w.await(t, me, "its next turn", loop.Sleep(0), nil)
	case 1, 2, 3:
		return w.locked(t, me, w.random.IntN(4)/3, body, w.random.IntN(8) > 0)
	case 4, 5:
		if err := w.await(t, me, "a permit of the Semaphore", w.sem.Acquire, func() { w.now.inside++ }); err != nil {
			return err
		}
		err := body()
		w.sem.Release()
		w.now.inside--
		w.log(me, "releases", "a permit of the Semaphore", nil)
		return err
	case 6, 7:
		return w.await(t, me, "room in the Queue", w.queue.Put(1), func() { w.now.queued++; w.now.unfinishedInQueue++ })
	case 8:
		get := func(t *loop.Task) error { _, err := w.queue.Get(t); return err }
		return w.await(t, me, "a value from the Queue", get, func() { w.now.queued-- })
	case 9:
		if w.random.IntN(2) == 0 {
			return w.await(t, me, "TaskDone on every value of the Queue", w.queue.Join, nil)
		}
		return w.await(t, me, "the Event", w.event.Wait, nil)
	case 10, 11:
		w.act(me)
	case 12, 13:
		if names, coros := w.children(me, 1, depth-1); names != nil {
			w.handles[names[0]], w.spawned = t.Spawn(coros[0]), append(w.spawned, names[0])
		}
	case 14, 15:
		return w.waitForTasks(t, me, other, w.other(me))
	case 16:
		return w.gather(t, me, depth-1)
	case 17, 18:
		defer w.setTimer(me, fmt.Sprintf("WaitFor(%v)", length), length)()
		return t.Await(loop.WaitFor(length, func(*loop.Task) error { return body() }))
	case 19:
		return w.inGroup(t, me, depth, body)
	case 20:
		remove := w.setTimer("", "call", length)
		w.loop.CallLater(length, func() { remove(); w.log("callbacks", "starts", "", nil); w.act("callbacks") })
		w.log(me, "sets", "a timer", nil)
	case 21:
		return errBurnt
	default:
		return sleep()
	}
	return nil
}

func (w *witness) waitForTasks(t *loop.Task, me, a, b string) error {
	if a == "" {
		return nil
	}
	b = cmp.Or(b, a)
	switch w.random.IntN(4) {
	case 0:
		return w.await(t, me, "Shield("+a+")", loop.Shield(w.handles[a]), nil, a)
	case 1:
		return w.await(t, me, "Wait(FirstDone)", loop.Wait(loop.FirstDone, w.handles[a], w.handles[b]), nil, a, b)
	case 2:
		return w.await(t, me, "Wait(AllDone)", loop.Wait(loop.AllDone, w.handles[a], w.handles[b]), nil, a, b)
	}
	return w.await(t, me, a, loop.Join(w.handles[a]), nil, a)
}

func (w *witness) inGroup(t *loop.Task, me string, depth int, body func() error) error {
	err := t.Await(loop.Group(func(_ *loop.Task, g *loop.TaskGroup) error {
		names, coros := w.children(me, 2, depth-1)
		for i, c := range coros {
			g.Spawn(c)
			w.group[names[i]] = me
		}
		err := body()
		w.log(me, "leaves", "its Group", err)
		w.beginWait(me, "its Group", names)
		return err
	}))
	return w.endWait(me, err, nil)
}

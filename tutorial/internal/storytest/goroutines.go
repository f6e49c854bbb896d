package storytest

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"sync"
	"time"
	"unsafe"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/internal/trace"
)

// An Op is a line of a random program. Its values are all different.
type Op struct {
	Verb   string // go, send, receive, select, close, lock, unlock, read, write, sleep or print
	Object string // a goroutine, a channel, a lock or a variable
	Value  int
	Cases  []Op // of a select
	Polls  bool // the select has a default
	Site   sim.Site
}

// A Script is a random program of goroutines: the lines of each, by its name.
type Script map[string][]*Op

// Capacities are those of a script's channels. Nothing is sent on "quit", which may be closed.
var Capacities = map[string]int{"hand": 0, "one": 1, "two": 2, "quit": 0}

// NewScript returns a program whose goroutines each do up to so many things.
func NewScript(r *rand.Rand, length int) Script {
	lines, closed := 0, false
	pick := func(names ...string) string { return names[r.IntN(len(names))] }
	op := func(verb, object string) *Op {
		lines++
		return &Op{Verb: verb, Object: object, Value: lines,
			Site: sim.Site{At: &host.Position{File: "script", Line: lines}, What: object, Type: reflect.TypeFor[int]()}}
	}
	transfer := func() *Op {
		if r.IntN(2) == 0 {
			return op("send", pick("hand", "one", "two", "two"))
		}
		return op("receive", pick("hand", "one", "two", "two", "quit"))
	}
	body := func() (ops []*Op) {
		for range 1 + r.IntN(length) {
			switch kind := r.IntN(10); {
			case kind < 3:
				ops = append(ops, transfer())
			case kind < 5:
				s := op("select", "")
				s.Cases, s.Polls = []Op{*transfer(), *transfer()}, r.IntN(3) == 0
				ops = append(ops, s)
			case kind < 7:
				first, second := "pan", "knife"
				if r.IntN(2) == 0 {
					first, second = second, first
				}
				ops = append(ops, op("lock", first), op("lock", second), op("unlock", second), op("unlock", first))
			case kind == 7:
				ops = append(ops, op("read", "x"), op("write", "x"))
			case !closed && kind == 8:
				ops, closed = append(ops, op("close", "quit")), true
			default:
				ops = append(ops, op(pick("sleep", "print"), ""))
			}
		}
		return ops
	}
	s := Script{}
	for _, name := range []string{"ann", "bob", "cat"}[:2+r.IntN(2)] {
		s["main"], s[name] = append(s["main"], op("go", name)), body()
	}
	s["main"] = append(s["main"], body()...)
	return s
}

// A Return is what an operation gave its goroutine.
type Return struct {
	Case   int // of a select, from 1
	Value  int // received or read
	Closed bool
}

// Main returns the script as a program, which notes in returns what it is given.
func (s Script) Main(returns map[*Op]Return) func(*sim.G) {
	return func(g *sim.G) {
		w := &world{script: s, returns: returns, channels: map[string]reflect.Value{}, locks: map[string]*sync.Mutex{"pan": {}, "knife": {}}}
		for name, capacity := range Capacities {
			w.channels[name] = reflect.ValueOf(make(chan int, capacity))
			g.Made(w.channels[name])
			g.NameObject(w.channels[name].UnsafePointer(), name)
		}
		for name, lock := range w.locks {
			g.NameObject(unsafe.Pointer(lock), name)
		}
		w.run(g, "main")
	}
}

// A world is what the goroutines of one run share.
type world struct {
	script   Script
	returns  map[*Op]Return
	channels map[string]reflect.Value
	locks    map[string]*sync.Mutex
	x        int
}

func (w *world) run(g *sim.G, name string) {
	for _, op := range w.script[name] {
		got := w.do(g, op)
		w.returns[op] = got
	}
}

func (w *world) do(g *sim.G, op *Op) Return {
	switch op.Verb {
	case "go":
		g.Go(op.Object, func(g *sim.G) { w.run(g, op.Object) })
	case "send":
		g.Send(w.channels[op.Object], reflect.ValueOf(op.Value))
	case "receive":
		value, ok := g.Receive(w.channels[op.Object])
		return Return{Value: int(value.Int()), Closed: !ok}
	case "select":
		return w.choose(g, op)
	case "close":
		g.Close(w.channels[op.Object])
	case "lock":
		g.Lock(w.locks[op.Object])
	case "unlock":
		g.Unlock(w.locks[op.Object])
	case "read":
		g.Access(unsafe.Pointer(&w.x), unsafe.Sizeof(w.x), false, &op.Site)
		return Return{Value: w.x}
	case "write":
		g.Access(unsafe.Pointer(&w.x), unsafe.Sizeof(w.x), true, &op.Site)
		w.x = op.Value
	case "sleep":
		g.Sleep(op.Length())
	case "print":
		g.Print(fmt.Appendln(nil, op.Value), true)
	}
	return Return{}
}

// Length is that of a sleep.
func (op Op) Length() time.Duration { return time.Duration(1+op.Value%2) * time.Second }

func (w *world) choose(g *sim.G, op *Op) Return {
	cases := make([]sim.Case, len(op.Cases))
	for i, c := range op.Cases {
		if cases[i].Chan = w.channels[c.Object]; c.Verb == "send" {
			cases[i].Send = reflect.ValueOf(c.Value)
		}
	}
	chosen, value, ok := g.Select(cases, !op.Polls)
	if chosen < 0 || op.Cases[chosen].Verb == "send" {
		return Return{Case: chosen + 1}
	}
	return Return{Case: chosen + 1, Value: int(value.Int()), Closed: !ok}
}

// RecordGoroutines runs main on a random schedule.
func RecordGoroutines(r *rand.Rand, main func(*sim.G)) *trace.Trace {
	recording := new(trace.Trace)
	sim.Execute(main, sim.Config{Strategy: dice{r}, EarlyTimers: r.IntN(2) == 0, Trace: recording})
	return recording
}

type dice struct{ *rand.Rand }

func (d dice) Next(r *sim.Run) *sim.G {
	if d.IntN(2) == 0 {
		return r.Usual()
	}
	return r.Enabled()[d.IntN(len(r.Enabled()))]
}

func (d dice) Choose(_ *sim.G, _ sim.Choice, n int) int { return d.IntN(n) }
func (dice) Preempts(*sim.G, *host.Position) bool       { return true }

package search

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/sim"
)

var programs = flag.Int("programs", 60, "how many random programs to search")

// A world is what the goroutines of a random program share.
type world struct {
	channels [2]reflect.Value
	mu       sync.Mutex
	rw       sync.RWMutex
	wg       sync.WaitGroup
	cond     sync.Cond
	once     atomic.Bool
	atom     int
	plain    int
}

func counter(wg *sync.WaitGroup) int {
	return int(int32((*atomic.Uint64)(unsafe.Pointer(wg)).Load() >> 32))
}

var readSite, writeSite = &sim.Site{At: &host.Position{Line: 1}}, &sim.Site{At: &host.Position{Line: 2}}

// An operation returns what it saw. Those that stand together have a way to meet.
type operation func(g *sim.G, w *world, me int) any

func received(v reflect.Value, ok bool) any { return fmt.Sprint(v, ok) }

func selecting(blocks bool, cases func(w *world, me int) []sim.Case) operation {
	return func(g *sim.G, w *world, me int) any {
		chosen, v, ok := g.Select(cases(w, me), blocks)
		return fmt.Sprint(chosen, received(v, ok))
	}
}

func does(do func(g *sim.G, w *world, me int)) operation {
	return func(g *sim.G, w *world, me int) any { do(g, w, me); return "" }
}

var families = [][]operation{{
	does(func(g *sim.G, w *world, me int) { g.Send(w.channels[0], reflect.ValueOf(me)) }),
	does(func(g *sim.G, w *world, me int) { g.Send(w.channels[1], reflect.ValueOf(me)) }),
	func(g *sim.G, w *world, _ int) any { return received(g.Receive(w.channels[0])) },
	func(g *sim.G, w *world, _ int) any { return received(g.Receive(w.channels[1])) },
	does(func(g *sim.G, w *world, _ int) { g.Close(w.channels[0]) }),
	func(g *sim.G, w *world, _ int) any { g.Len(w.channels[0]); return w.channels[0].Len() },
	selecting(true, func(w *world, _ int) []sim.Case { return []sim.Case{{Chan: w.channels[0]}, {Chan: w.channels[1]}} }),
	selecting(true, func(w *world, me int) []sim.Case {
		return []sim.Case{{Chan: w.channels[0], Send: reflect.ValueOf(me)}, {Chan: w.channels[1]}}
	}),
	selecting(false, func(w *world, _ int) []sim.Case { return []sim.Case{{Chan: w.channels[0]}} }),
}, {
	func(g *sim.G, w *world, _ int) any { g.Lock(&w.mu); defer g.Unlock(&w.mu); w.atom++; return w.atom },
	does(func(g *sim.G, w *world, _ int) { g.Lock(&w.mu) }),
	does(func(g *sim.G, w *world, _ int) { g.Unlock(&w.mu) }),
	func(g *sim.G, w *world, _ int) any { return g.TryLock(&w.mu, false) },
	does(func(g *sim.G, w *world, _ int) { g.Lock(&w.mu); g.WaitCond(&w.cond, func() { g.Unlock(&w.mu) }) }),
	does(func(g *sim.G, w *world, me int) { g.Signal(&w.cond, me == 1) }),
}, {
	does(func(g *sim.G, w *world, _ int) { g.RLock(&w.rw) }),
	does(func(g *sim.G, w *world, _ int) { g.RLock(&w.rw); g.RUnlock(&w.rw) }),
	does(func(g *sim.G, w *world, _ int) { g.Lock(&w.rw); g.Unlock(&w.rw) }),
	func(g *sim.G, w *world, me int) any { return g.TryLock(&w.rw, me != 1) },
}, {
	does(func(g *sim.G, w *world, _ int) { g.Add(&w.wg, 1, counter) }),
	does(func(g *sim.G, w *world, _ int) { g.Add(&w.wg, -1, counter) }),
	does(func(g *sim.G, w *world, _ int) { g.Add(&w.wg, 1, counter); g.Add(&w.wg, -1, counter) }),
	does(func(g *sim.G, w *world, _ int) { g.Wait(&w.wg, counter) }),
}, {
	func(g *sim.G, w *world, _ int) any {
		g.Access(unsafe.Pointer(&w.plain), 8, false, readSite)
		return w.plain
	},
	does(func(g *sim.G, w *world, me int) { g.Access(unsafe.Pointer(&w.plain), 8, true, writeSite); w.plain = me }),
	func(g *sim.G, w *world, _ int) (first any) { g.Do(&w.once, func() { first = true }); return first },
	does(func(g *sim.G, _ *world, me int) { g.Print(fmt.Append(nil, me), true) }),
	func(g *sim.G, _ *world, _ int) any { return g.Below(2) },
}, {
	does(func(g *sim.G, _ *world, me int) { g.Sleep(time.Duration(1 + me%2)) }),
	func(g *sim.G, _ *world, _ int) any { return g.Now().Nanosecond() },
	func(g *sim.G, w *world, me int) any {
		g.AfterFunc(unsafe.Pointer(&w.channels[me%2]), 1, "", func(g *sim.G) { g.Print([]byte("fired"), true) })
		return ""
	},
	func(g *sim.G, w *world, _ int) any {
		after := g.NewTimer(nil, 1, false)
		chosen, _, _ := g.Select([]sim.Case{{Chan: w.channels[0]}, {Chan: reflect.ValueOf(*(*chan time.Time)(unsafe.Pointer(&after)))}}, true)
		return chosen
	},
	func(g *sim.G, w *world, me int) any {
		handle := unsafe.Pointer(new(int))
		g.NewTimer(handle, 2, false)
		active, _ := g.ResetTimer(handle, false, 0, false)
		return active
	},
}}

// randomProgram returns a program, and what its goroutines have seen in each of its runs so far.
func randomProgram(seed uint64) (main func(*sim.G), seen func() map[string]bool, text string) {
	r := rand.New(rand.NewPCG(seed, 0))
	kinds := [2]int{r.IntN(len(families)), r.IntN(len(families))}
	scripts, capacity := make([][]operation, 3), r.IntN(3)
	for range 4 + r.IntN(2) {
		who, family := r.IntN(len(scripts)), kinds[r.IntN(2)]
		i := r.IntN(len(families[family]))
		scripts[who], text = append(scripts[who], families[family][i]), text+fmt.Sprintf("goroutine %d does families[%d][%d]\n", who, family, i)
	}
	var logs []*[3][]any
	return func(g *sim.G) {
			w, log := &world{channels: [2]reflect.Value{reflect.ValueOf(make(chan int, capacity)), reflect.ValueOf(make(chan int))}}, new([3][]any)
			logs = append(logs, log)
			g.Made(w.channels[0])
			g.Made(w.channels[1])
			follow := func(g *sim.G, me int) {
				for _, do := range scripts[me] {
					log[me] = append(log[me], do(g, w, me))
				}
			}
			g.Go("", func(g *sim.G) { follow(g, 1) })
			g.Go("", func(g *sim.G) { follow(g, 2) })
			follow(g, 0)
		}, func() map[string]bool {
			all := map[string]bool{}
			for _, log := range logs {
				all[fmt.Sprintf("%#v", *log)] = true
			}
			logs = nil
			return all
		}, fmt.Sprint(text, "capacity ", capacity)
}

// brute tries every choice, but for when a goroutine starts or wakes, which nobody can see.
type brute struct {
	path  [][2]int // what is chosen, of how many
	depth int
}

func (b *brute) Choose(_ *sim.G, _ sim.Choice, n int) int {
	if b.depth++; b.depth > len(b.path) {
		b.path = append(b.path, [2]int{0, n})
	}
	return b.path[b.depth-1][0]
}

func (b *brute) Next(r *sim.Run) *sim.G {
	enabled := r.Enabled()
	if i := slices.IndexFunc(enabled, func(g *sim.G) bool { return g.Op == sim.Start || g.Op == sim.Resume }); i >= 0 {
		return enabled[i]
	}
	return enabled[b.Choose(nil, sim.Choice{}, len(enabled))]
}

func (b *brute) Preempts(*sim.G, *host.Position) bool { return true }

func (b *brute) advance() bool {
	for b.depth = 0; len(b.path) > 0; b.path = b.path[:len(b.path)-1] {
		if last := &b.path[len(b.path)-1]; last[0]+1 < last[1] {
			last[0]++
			return true
		}
	}
	return false
}

func TestReductionMissesNothingThatBruteForceFinds(t *testing.T) {
	const mostRuns = 1000
	compared, reducedRuns, bruteRuns := 0, 0, 0
	for seed := range uint64(*programs) {
		main, seen, text := randomProgram(seed)
		want, runs := map[string]bool{}, 0
		for b, more := new(brute), true; more && runs < mostRuns; more, runs = b.advance(), runs+1 {
			result := sim.Execute(main, sim.Config{Strategy: b, EarlyTimers: true})
			want["output "+result.Output] = true
			for _, f := range result.Findings {
				want[string(f.Kind)] = true
			}
		}
		maps.Copy(want, seen())

		outcome := Explore(main, Options{Schedules: mostRuns})
		got := seen()
		for _, order := range outcome.Orders {
			got["output "+order.Output] = true
		}
		for _, f := range outcome.Findings {
			got[string(f.Kind)] = true
			if config, replayer := sim.Replay(f.Schedule); sim.Execute(main, config).Find(f.Kind) == nil || !replayer.Fitted() {
				t.Errorf("seed %d: the schedule %v does not replay its %s", seed, f.Schedule, f.Kind)
			}
		}
		for result := range want {
			if !got[result] && outcome.Complete {
				t.Errorf("seed %d: %d schedules (complete: %v) miss %s of\n%s", seed, outcome.Schedules, outcome.Complete, result, text)
				break
			}
		}
		if runs < mostRuns && outcome.Complete {
			compared, reducedRuns, bruteRuns = compared+1, reducedRuns+outcome.Schedules, bruteRuns+runs
			if len(got) != len(want) {
				t.Errorf("seed %d: the search saw %d results, and brute force %d", seed, len(got), len(want))
			}
		}
	}
	t.Logf("%d programs took %d schedules, and by brute force %d", compared, reducedRuns, bruteRuns)
	if compared < *programs*3/4 || reducedRuns > bruteRuns/3 {
		t.Error("too little was compared, or too little saved")
	}
}

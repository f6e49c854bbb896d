package generator

// A correct concurrent program is written as one script, in which each duet is given to
// goroutines that take their parts in the script's order. Since the script can be run
// from top to bottom, nothing can wait for ever; and each duet guards its own memory.

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// ConcurrentPrelude declares, for a cell, what a concurrent program calls.
const ConcurrentPrelude = `func say(a ...any) { fmt.Println(a...) }
func jitter() {}
`

// A duet is declarations, and what two goroutines do with them. # stands for a number of its own.
type duet struct{ declares, first, second string }

var duets = []duet{
	{"", `mu.Lock(); total = total*3 + #; mu.Unlock()`, `mu.Lock(); seen := total; mu.Unlock(); say("total", seen)`},
	{"", `mu.Lock(); rw.Lock(); table[#] = total; rw.Unlock(); mu.Unlock()`, `rw.RLock(); n := len(table); rw.RUnlock(); say("table", n)`},
	{"", `if mu.TryLock() { total++; mu.Unlock() } else { say("busy") }`, `mu.Lock(); total *= 2; jitter(); mu.Unlock()`},
	{"", `say("add", count.Add(#))`, `count.CompareAndSwap(0, #)`},
	{"", `once.Do(func() { winner = # }); say("once", winner)`, `once.Do(func() { winner = -# })`},
	{"", `shared.LoadOrStore("key", #)`, `v, _ := shared.Load("key"); say("map", v)`},
	{"", `say("a#")`, `say("b#")`},
	{"", `time.Sleep(# * time.Microsecond); say("slept#")`, `runtime.Gosched()`},
	{`c#, x# := make(chan int), 0`, `x# = #; c# <- 1`, `<-c#; x#++; say("got", x#)`},
	{`c#, x# := make(chan int), 0`, `x# = #; <-c#`, `c# <- 1; say("sent", x#)`},
	{`c# := make(chan []int, 2)`, `c# <- []int{1}; c# <- []int{2}; close(c#)`, `n := 0; for v := range c# { v[0]++; n += v[0] }; say("sum", n)`},
	{`c#, d# := make(chan int, 1), make(chan int, 1)`, `c# <- 1; jitter(); d# <- 2`, `select { case v := <-c#: say(v); case v := <-d#: say(v) }`},
	{`c# := make(chan int, 1)`, `c# <- 1`, `select { case <-c#: say("ready"); default: say("not yet", len(c#)) }`},
	{`c# := make(chan int, 1)`, `c# <- 1`, `select { case <-c#: say("in time"); case <-time.After(5 * time.Microsecond): say("late") }`},
	{`c#, x# := make(chan struct{}, 1), 0`, `c# <- struct{}{}; x#++; <-c#`, `c# <- struct{}{}; say("permit", x#); <-c#`},
	{`c#, x# := sync.NewCond(&mu), false`, `mu.Lock(); x# = true; mu.Unlock(); c#.Broadcast()`, `mu.Lock(); for !x# { c#.Wait() }; mu.Unlock()`},
	{`c#, cancel# := context.WithCancel(context.Background()); x# := 0`, `x# = #; cancel#()`, `say(c#.Err()); <-c#.Done(); x#++`},
	{`c#, cancel# := context.WithTimeout(context.Background(), 20*time.Microsecond)`, `cancel#()`, `<-c#.Done(); say(c#.Err())`},
	{`var f# atomic.Bool; x# := 0`, `x# = #; f#.Store(true)`, `if f#.Load() { say("published", x#) }`},
	{`r#, w# := io.Pipe()`, `fmt.Fprint(w#, "piped"); w#.Close()`, `b, _ := io.ReadAll(r#); say(string(b))`},
	{`c# := make(chan int, 1)`, `if time.AfterFunc(time.Microsecond, func() { c# <- 1 }).Stop() { c# <- 2 }`, `say("timer", <-c#)`},
	{`var b# bytes.Buffer`, `mu.Lock(); fmt.Fprint(&b#, #); mu.Unlock()`, `mu.Lock(); s := b#.String(); mu.Unlock(); say("buffer", s)`},
	{`s# := make([]byte, 2)`, `s#[0] = 1`, `s#[1] = 2; for k := range map[int]bool{1: true, 2: true} { say(k) }`},
}

// Concurrent returns a function literal that has no deadlock, leak, race or panic.
func Concurrent(seed uint64) string {
	r := rand.New(rand.NewPCG(seed, 0))
	bodies, declarations := make([]string, 2+r.IntN(2)), ""
	for i := range 2 + r.IntN(3) {
		p, who := duets[r.IntN(len(duets))], r.Perm(len(bodies))
		numbered := strings.NewReplacer("#", fmt.Sprint(i+1)).Replace
		declarations += numbered(p.declares) + "\n"
		bodies[who[0]] += "jitter()\n{ " + numbered(p.first) + " }\n"
		bodies[who[1]] += "jitter()\n{ " + numbered(p.second) + " }\n"
	}
	return fmt.Sprintf(`func() {
var (mu sync.Mutex; rw sync.RWMutex; once sync.Once; shared sync.Map; count atomic.Int64; wg sync.WaitGroup; total, winner int)
table := map[int]int{}
_ = []any{&mu, &rw, &once, &shared, &count, table}
%swg.Go(func() {
%s})
wg.Wait()
say(total, winner, count.Load())
}`, declarations, strings.Join(bodies, "})\nwg.Go(func() {\n"))
}

// ConcurrentBatch returns a program that runs each function many times, with random
// delays, and prints as JSON the outputs that each had.
func ConcurrentBatch(functions []string) string {
	return `package main
import ("bytes"; "context"; "encoding/json"; "fmt"; "io"; "maps"; "math/rand/v2"; "os"; "runtime"; "slices"; "strings"; "sync"; "sync/atomic"; "time")
var _ = []any{bytes.Equal, context.Cause, io.Pipe}
var (printing sync.Mutex; printed string)
func say(a ...any) { jitter(); printing.Lock(); printed += fmt.Sprintln(a...); printing.Unlock() }
func jitter() {
	for range rand.IntN(3) { runtime.Gosched() }
	if rand.IntN(16) == 0 { time.Sleep(time.Microsecond) }
}
func main() {
	var all [][]string
	for _, program := range programs {
		seen := map[string]bool{}
		for range 200 {
			printed = ""
			program()
			seen[strings.TrimSuffix(printed, "\n")] = true
		}
		all = append(all, slices.Collect(maps.Keys(seen)))
	}
	json.NewEncoder(os.Stdout).Encode(all)
}
var programs = []func(){` + strings.Join(functions, ",\n") + "}\n"
}

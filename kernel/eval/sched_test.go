package eval_test

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/kernel/eval"
)

// A tripwire presses Stop when a cell prints.
type tripwire struct{ session **eval.Session }

func (w tripwire) Write(p []byte) (int, error) {
	(*w.session).Interrupt()
	return len(p), nil
}

func TestSchedStopsAndLeavesNothingBehind(t *testing.T) {
	n := &notebook{t: t}
	n.Session = eval.New(eval.Config{Stdout: &n.stdout, Stderr: tripwire{&n.Session}})
	n.run("var mu sync.Mutex\nstop := make(chan bool)")
	for _, cell := range []string{
		`sched.Show(func() { go func() { mu.Lock(); select {} }(); runtime.Gosched(); println(); for {} })`,
		`go func() { <-stop; println() }()
		runs := 0
		sched.Explore(func() {
			if runs++; runs == 20 { stop <- true }
			mu.Lock()
			go fmt.Println(rand.Int())
		}, sched.Schedules(1e9))`,
	} {
		if failure := n.run(cell).Failure; failure == nil || failure.Name != "interrupted" {
			t.Errorf("%s\nended with %v", cell, failure)
		}
		n.expect("free := mu.TryLock(); mu.Unlock(); free", "true")
	}
	for stacks := make([]byte, 1<<20); strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "sim.(*G).live"); {
		runtime.Gosched() // they have all been told to end
	}
}

func TestSchedReportsALineThatReplays(t *testing.T) {
	const body = `() {
		a, b := make(chan int, 1), make(chan int, 1)
		go func() { a <- 1; b <- 1 }()
		runtime.Gosched()
		if len(a) != len(b) { panic("half done") }
	}`
	n := newNotebook(t)
	for _, cell := range []string{
		"func declared" + body + "\nsched.Explore(declared)",
		"assigned := func" + body + "\nsched.Explore(assigned)",
		"sched.Explore(func" + body + ")",
		"func explore() *sched.Report {\n\tlocal := func" + body + "\n\treturn sched.Explore(local)\n}\nexplore()",
		"%%explore\nvar runs int\nfunc init() { if runs++; runs > 1 { os.Exit(1) } }\nfunc main" + body,
	} {
		value := n.run(cell).Value
		if got := fmt.Sprint(value["application/vnd.loopbook.explore+json"]); !strings.Contains(got, "complete:true found:[panic]") {
			t.Fatalf("%s\nreports %s", cell, got)
		}
		n.expect(regexp.MustCompile(`sched\.Show.*`).FindString(value["text/plain"].(string)), "panic: half done")
	}
}

const threeGoroutines = `func program() {
	var mu sync.Mutex
	var wg sync.WaitGroup
	var count atomic.Int64
	total, results := 0, make(chan int, 6)
	for i := range 3 {
		wg.Go(func() {
			for range 2 {
				mu.Lock()
				total += i
				mu.Unlock()
				count.Add(1)
				results <- i
				<-results
			}
		})
	}
	wg.Wait()
}`

// Each goroutine has ten operations that another could notice.
func BenchmarkExploreThreeGoroutines(b *testing.B) {
	n := newNotebook(b)
	n.screen(threeGoroutines)
	if got, want := n.screen(fmt.Sprintf("sched.Explore(program, sched.Schedules(%d)).Schedules", b.N)), fmt.Sprint(b.N); got != want {
		b.Fatalf("got %s schedules, want %s", got, want)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "schedules/s")
}

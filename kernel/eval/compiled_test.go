package eval_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

func (n *notebook) mustShow(source string, texts ...string) (screen string) {
	n.t.Helper()
	screen = n.screen(source)
	for _, text := range texts {
		if !strings.Contains(screen, text) {
			n.t.Errorf("%s\ndoes not show %q, but:\n%s", source, text, screen)
		}
	}
	return screen
}

// offlineNotebook has an empty folder, an empty module cache and no network.
func offlineNotebook(t *testing.T) *notebook {
	t.Chdir(t.TempDir())
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOPROXY", "off")
	return newNotebook(t)
}

func TestCompiledCellTakesWhatItReaches(t *testing.T) {
	n := offlineNotebook(t)
	n.run(`type P struct{ X int }
func (p P) String() string { unused := 0; return fmt.Sprint("P", p.X) }
func first[T any](xs []T) T { return xs[0] }
func load() int { return 5 }
func scaled() int { return 2 * size }
count, size, began := 41, load(), time.Now()
func unreached() { fmt.Println(began) }`)
	n.run("count++")
	screen := n.mustShow(`%%compiled
import "golang.org/x/sync/errgroup"
size := load() + 1
var g errgroup.Group
g.Go(func() error { return loop.Run(loop.Sleep(time.Hour), loop.VirtualClock()) })
fmt.Println(first([]P{{7}}), g.Wait(), count, scaled(), testing.AllocsPerRun(1, func() {}))
count = 0
first([]int{})`,
		"P7 <nil> 41 12 0\n", "the current value of count does not cross over", "In[1]:6\n    count, size, began := 41",
		"panic: runtime error: index out of range", "\n\nIn[1]:3\n    func first", "In[3]:8\n    first([]int{})")
	if strings.Contains(screen, "value of size") || strings.Contains(screen, "value of began") {
		t.Errorf("a variable that is not needed is warned of:\n%s", screen)
	}
	n.mustShow("fmt.Println(count, size)", "42 5")
	n.mustShow("g", "In[3] declared it, but what a compiled cell declares ends with it")
	n.mustShow("%%compiled\nunreached()", "In[1]:7:32: began is a variable of In[1], and its value does not cross over")
	n.mustShow("%%compiled\nvar s string = 1", "In[7]:2:16: cannot use 1")
	n.mustShow("%%compiled\nvar a [2]int\nprint(a)", "In[8]:3:6: illegal types for operand: print")
	n.mustShow("%%compiled\nsched.Show(func() {})", "package sched, which exists only in cells")
	n.mustShow("%%compiled\n_ = durable.Open", "need SQLite and a few other modules")
	n.mustShow("%%compiled -fast", "takes -race, or nothing")
	t.Setenv("PATH", t.TempDir())
	n.mustShow("%%compiled\n1", "there is no go command on the PATH")
}

func TestALocalPackageKeepsItsLanguageWhenCompiled(t *testing.T) {
	n := offlineNotebook(t)
	const last = "() int { var first *int; for i := 0; i < 3; i++ { if first == nil { first = &i } }; return *first }\n"
	n.run("%%writefile go.mod\nmodule old\n\ngo 1.20")
	n.run("%%writefile p/a.go\n// Package p is old.\npackage p\nfunc A" + last + "func Fail() { panic(1) }")
	n.run("%%writefile p/b.go\n//go:build !plan9 || !js\n\npackage p\nfunc B" + last)
	n.run("%%writefile p/c.go\n//go:build go1.22\n\npackage p\nfunc C" + last)
	n.run("%%writefile p/d.go\n// +build ignore\n\npackage main")
	n.run("import \"old/p\"\nfunc D" + last)
	const cell = "fmt.Println(p.A(), p.B(), p.C(), D())\np.Fail()"
	n.mustShow(cell, "3 3 0 0\n", "p/a.go:4")
	n.mustShow("%%compiled\n"+cell, "3 3 0 0\n", "p/a.go:4")
}

func TestBenchmarksAreCompiled(t *testing.T) {
	n := offlineNotebook(t)
	n.run(`func sum(n int) (s int) { for i := range n { s += i }; return s }
began := time.Now()
func BenchmarkSum(b *testing.B) { for b.Loop() { sum(100) } }
func BenchmarkClock(b *testing.B) { _ = began }`)
	n.mustShow("%test -bench Sum -benchmem -benchtime 100x", "BenchmarkSum", " 0 allocs/op", "PASS")
	n.mustShow("%test -bench .", "began is a variable of In[1]")
	n.mustShow("%test", "For the benchmarks, write: %test -bench .")
}

func TestRaceDetectorAndCgo(t *testing.T) {
	if _, err := exec.LookPath("gcc"); err != nil {
		t.Skip("there is no C compiler")
	}
	n := offlineNotebook(t)
	n.run("%%writefile twice/inc/twice.h\nstatic int twice(int n) { return 2 * n; }")
	n.run("%%writefile twice/twice.go\npackage twice\n// #include \"inc/twice.h\"\nimport \"C\"\nfunc Of(n int) int { return int(C.twice(C.int(n))) }")
	n.run("func bump(n *int) {\n\t*n++\n}")
	n.mustShow(`%%compiled -race
import "./twice"
n, done := 0, make(chan bool)
go func() { bump(&n); done <- true }()
n = 1
<-done
twice.Of(21)`, "42\n", "WARNING: DATA RACE", "data race: ", "In[3]:2\n    *n++", "In[4]:5\n    n = 1")
}

func TestStopEndsACompiledCellAndItsChildren(t *testing.T) {
	n := offlineNotebook(t)
	n.run("keep := 42")
	shown := make(chan string)
	go func() {
		shown <- n.screen(`%%compiled
signal.Ignore(os.Interrupt)
if len(os.Args) == 1 {
	child := exec.Command(os.Args[0], "child")
	child.Start()
	os.WriteFile("pids.new", fmt.Append(nil, os.Getpid(), child.Process.Pid), 0o600)
	os.Rename("pids.new", "pids")
}
time.Sleep(time.Hour)`)
	}()
	var pids []byte
	for pids == nil {
		select {
		case screen := <-shown:
			t.Fatalf("the cell ended by itself:\n%s", screen)
		case <-time.After(10 * time.Millisecond):
			pids, _ = os.ReadFile("pids")
		}
	}
	n.Interrupt()
	if screen := <-shown; !strings.Contains(screen, "interrupted") {
		t.Errorf("Stop shows %q", screen)
	}
	for word := range strings.FieldsSeq(string(pids)) {
		pid, _ := strconv.Atoi(word)
		for isAlive(pid) { // the test's own timeout ends this if it is left
			runtime.Gosched()
		}
	}
	n.mustShow("keep", "42")
}

func isAlive(pid int) bool {
	status, err := (&process.Process{Pid: int32(pid)}).Status()
	return err == nil && status[0] != process.Zombie
}

// BenchmarkCompiledCell alternates a cell that was just edited with "go build" and a run of the same program.
func BenchmarkCompiledCell(b *testing.B) {
	n, dir := newNotebook(b), b.TempDir()
	var ours, plain time.Duration
	round := func() {
		call, began := fmt.Sprintf("fmt.Println(%d)", time.Now().UnixNano()), time.Now()
		if failure := n.run("%%compiled\n" + call).Failure; failure != nil {
			b.Fatal(failure.Message)
		}
		ours, began = ours+time.Since(began), time.Now()
		file, program := filepath.Join(dir, "main.go"), filepath.Join(dir, "main.exe")
		if err := os.WriteFile(file, []byte("package main\nimport \"fmt\"\nfunc main() { "+call+" }"), 0o600); err != nil {
			b.Fatal(err)
		}
		for _, cmd := range []*exec.Cmd{exec.Command("go", "build", "-trimpath", "-ldflags=", "-o", program, file), exec.Command(program)} {
			if output, err := cmd.CombinedOutput(); err != nil {
				b.Fatalf("%v: %s", err, output)
			}
		}
		plain += time.Since(began)
	}
	round()
	ours, plain = 0, 0
	for b.Loop() {
		round()
	}
	b.ReportMetric(ours.Seconds()*1000/float64(b.N), "ms/cell")
	b.ReportMetric(float64(ours)/float64(plain), "×go-build")
}

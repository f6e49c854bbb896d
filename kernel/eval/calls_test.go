package eval_test

import (
	"fmt"
	"math"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/internal/cputime"
)

const (
	addInGo       = "func add(a, b int) int { return a + b }\n"
	scaleInGo     = "func scale(x, by float64) float64 { return x*by + 1.5 }\n"
	addInPython   = "def add(a, b): return a + b\n"
	scaleInPython = "def scale(x, by): return x*by + 1.5\n"
	turns         = 300_000
)

// goLoop and pythonLoop declare work, which repeats a statement and returns x.
func goLoop(setup, statement string) string {
	return fmt.Sprintf("func work() int {\n%s\nfor i := 0; i < %d; i++ { %s }\nreturn int(x)\n}", setup, turns, statement)
}

func pythonLoop(setup, statement string) string {
	return fmt.Sprintf("def work():\n  %s\n  for i in range(%d): %s\n  return int(x)\n", setup, turns, statement)
}

// Each workload declares work, in cells and in Python.
var callWorkloads = []struct {
	name   string
	cells  []string
	python string
}{
	{"no-call", []string{goLoop("x := 0", "x += i")}, pythonLoop("x = 0", "x += i")},
	{"ints", []string{addInGo + goLoop("x := 0", "x = add(x, i)")}, addInPython + pythonLoop("x = 0", "x = add(x, i)")},
	{"ints-earlier-cell", []string{addInGo, goLoop("x := 0", "x = add(x, i)")}, addInPython + pythonLoop("x = 0", "x = add(x, i)")},
	{"floats", []string{scaleInGo + goLoop("x := 0.0", "x = scale(x, 0.5)")}, scaleInPython + pythonLoop("x = 0.0", "x = scale(x, 0.5)")},
	{"floats-earlier-cell", []string{scaleInGo, goLoop("x := 0.0", "x = scale(x, 0.5)")}, scaleInPython + pythonLoop("x = 0.0", "x = scale(x, 0.5)")},
	{
		"notebook-variable",
		[]string{"var x float64\nfunc square(x float64) float64 { return x * x }", goLoop("x = 0", "x += square(float64(i % 10))")},
		"def square(x): return x * x\n" + pythonLoop("global x; x = 0.0", "x += square(float(i % 10))"),
	},
	{
		"closure",
		[]string{"func adder(n int) func(int) int { return func(x int) int { return x + n } }", goLoop("x, add := 0, adder(3)", "x = add(x)")},
		"def adder(n): return lambda x: x + n\n" + pythonLoop("x, add = 0, adder(3)", "x = add(x)"),
	},
	{
		"interface",
		[]string{
			"type Shape interface{ Area() int }\ntype Square struct{ side int }\nfunc (s Square) Area() int { return s.side * s.side }",
			goLoop("x, shape := 0, Shape(Square{3})", "x += shape.Area()"),
		},
		"class Square:\n  def __init__(s, side): s.side = side\n  def area(s): return s.side * s.side\n" + pythonLoop("x, shape = 0, Square(3)", "x += shape.area()"),
	},
	{"library", []string{goLoop("x := 0.0", "x = math.Sqrt(x + 6)")}, "from math import sqrt\n" + pythonLoop("x = 0.0", "x = sqrt(x + 6)")},
	{
		"fib25",
		[]string{"func fib(n int) int {\nif n < 2 { return n }\nreturn fib(n-1) + fib(n-2)\n}\nfunc work() int { return fib(25) }"},
		"def fib(n): return n if n < 2 else fib(n-1) + fib(n-2)\ndef work(): return fib(25)\n",
	},
}

// BenchmarkAgainstCPython divides a cell's CPU time by that of the python3 on PATH.
// They take turns, and each side's best run counts.
func BenchmarkAgainstCPython(b *testing.B) {
	const runs = 5
	for _, w := range callWorkloads {
		b.Run(w.name, func(b *testing.B) {
			n := newNotebook(b)
			for _, cell := range w.cells {
				if shown := n.screen(cell); shown != "" {
					b.Fatal(shown)
				}
			}
			ours, theirs := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64)
			for b.Loop() {
				want, took := timePython(b, w.python, runs)
				theirs = min(theirs, took)
				for range runs {
					began := cputime.Used()
					got := n.screen("work()")
					if ours = min(ours, cputime.Used()-began); got != want {
						b.Fatalf("got %s, and CPython %s", got, want)
					}
				}
			}
			b.ReportMetric(float64(ours), "ns/op")
			b.ReportMetric(float64(ours)/float64(theirs), "time/cpython")
		})
	}
}

func timePython(b *testing.B, source string, runs int) (result string, best time.Duration) {
	const timing = "import time, timeit\nprint(work(), min(timeit.repeat(work, timer=time.process_time_ns, number=1, repeat=%d)))"
	out, err := exec.Command("python3", "-c", source+fmt.Sprintf(timing, runs)).CombinedOutput()
	result, spelt, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	nanoseconds, bad := strconv.Atoi(spelt)
	if err != nil || bad != nil {
		b.Fatalf("python3: %v\n%s", err, out)
	}
	return result, time.Duration(nanoseconds)
}

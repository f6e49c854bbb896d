package lower

import (
	"errors"
	"flag"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/loopbook/loopbook/kernel/packages"
)

var update = flag.Bool("update", false, "write the lowered code into the golden files")

func TestGolden(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("the golden files are missing")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			golden, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			got, err := format.Source([]byte(lowered(t, NewProgram(), checked(t, string(golden.Files[0].Data), nil)).Text()))
			if err != nil {
				t.Fatal(err)
			}
			if *update {
				golden.Files[1].Data = got
				if err := os.WriteFile(path, txtar.Format(golden), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if want := string(golden.Files[1].Data); string(got) != want {
				t.Errorf("lowered to\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func expectText(t *testing.T, seen []any, want string) {
	t.Helper()
	if got := strings.TrimSpace(fmt.Sprintln(seen...)); got != want {
		t.Errorf("saw %q, want %q", got, want)
	}
}

// Each of these is a fault of yaegi or of go/ssa that the file of its name avoids.
func TestFaultsAreAvoided(t *testing.T) {
	for _, c := range []struct{ file, source, want string }{
		{"branch", `func run() { a, b := false, true; switch { case a, b: see("b") } }`, "b"},
		{"builtin", `func run() { m := map[int]int{1: 1}; clear(m); n := 2; see(len(m), min(n, 1), max(0.5, float64(n))) }`, "0 1 2"},
		{"call", `import "math"; func sign(x float64) bool { return math.Signbit(x) }; func run() { z := 0.0; see(sign(-z)) }`, "true"},
		{"channel", `func run() { c := make(chan int); go func() { c <- 1; close(c) }(); for v := range c { see(v) } }`, "1"},
		{"closure", `func run() { var fs []func(); for i := 0; i < 2; i++ { fs = append(fs, func() { see(i) }) }; fs[0](); fs[1]() }`, "0 1"},
		{"convert", `func run() { s := []int{1, 2, 3}; see([2]int(s), string([]rune{233})) }`, "[1 2] é"},
		{"defer", `func run() { x := 1; defer see(x); x = 2; defer func() { see(recover()) }(); panic(x) }`, "2 1"},
		{"function", `func f() (n int) { n++; return }; func run() { for range 2 { see(f()) } }`, "1 1"},
		{"global", `var n int; var a [2]int; func f() { n++; a[n] = n }; func run() { f(); see(n, a) }`, "1 [0 1]"},
		{"interface", `type T int; func run() { var x any = T(1); _, isInt := x.(int); _, isT := x.(T); see(isInt, isT) }`, "false true"},
		{"map", `func run() { m := map[int]int{0: 7}; for k := range 2 { v, ok := m[k]; see(v, ok) } }`, "7 true 0 false"},
		{"memory", `func run() { s, i := []int{1, 2}, 0; i, s[i] = 1, 9; s[0], s[1] = s[1], s[0]; see(s) }`, "[2 9]"},
		{"method", `type T struct{}; func (T) String() string { return "t" }; func run() { see(T{}, &T{}) }`, "t t"},
		{"operator", `func run() { var b uint8 = 200; see(b+b, b<<1) }`, "144 144"},
		{"order", `var n int; func next() int { n++; return n }; func run() { see(n, next()) }`, "1 1"},
		{"range", `func run() { for i, r := range "é\xff" { see(i, r) } }`, "0 233 2 65533"},
		{"rewrite", `func run() { var p *[2]int; for i := range *p { see(i) } }`, "0 1"},
		{"slot", `func last[T any](all ...T) T { return all[len(all)-1] }; func run() { see(last(1, 2.5), last("a")) }`, "2.5 a"},
		{"value", `func run() { var f float32 = 0.1; var u uint64 = 1<<64 - 1; see(f, u) }`, "0.1 18446744073709551615"},
	} {
		t.Run(c.file, func(t *testing.T) { expectText(t, run(t, NewProgram(), c.source), c.want) })
	}
}

func TestPanicHasGosWordsAndItsLine(t *testing.T) {
	ending := endingOf(t, NewProgram(), checked(t, "func at(s []int, i int) int {\n\tn := len(s)\n\tv := s[i]\n\treturn len(s[i:]) + n + v\n}\nfunc run() { at([]int{1}, 3) }", nil))
	if ending == nil || ending.Message != "runtime error: index out of range [3] with length 1" {
		t.Fatalf("ended with %v", ending)
	}
	if trace := ending.Trace; len(trace) != 2 || trace[0].Line != 3 || trace[0].Func != "at" || trace[1].Line != 6 {
		t.Errorf("the trace is\n%v", trace)
	}
}

func TestLaterSourceRefillsSlot(t *testing.T) {
	p := NewProgram()
	run(t, p, `func name() string { return "old" }; func greet() string { return name() }`)
	expectText(t, run(t, p, `func name() string { return "new" }; func greet() string; func run() { see(greet()) }`), "new")
}

func TestFunctionFollowsMovedVariable(t *testing.T) {
	p, memory := NewProgram(), variables{}
	var seen []any
	for _, functions := range []string{"func count() { n++; a[1]++; see(n, a) }; func run() { count(); count() }", "func count(); func run() { count() }"} {
		source := checked(t, "var n int; var a [2]int; "+functions, &seen)
		source.Storage = memory.storage
		execute(t, p, source)
		for _, v := range memory {
			v.Move(v.Allocate(), nil)
		}
	}
	expectText(t, seen, "1 [0 1] 2 [0 2] 1 [0 1]")
}

func TestRefusalNamesItsLine(t *testing.T) {
	for source, want := range map[string]string{
		"import \"runtime\"\nfunc run() { runtime.Caller(0) }": "runtime.Caller is not supported",
		"type P struct{}\nfunc run() { println(P{}) }":         "illegal types for operand: print",
	} {
		_, err := NewProgram().Lower(checked(t, source, nil))
		if refusal, ok := errors.AsType[*Error](err); !ok || !strings.Contains(refusal.Message, want) || packages.Fset.Position(refusal.Pos).Line != 2 {
			t.Errorf("%s\ngives %v, want %q on line 2", source, err, want)
		}
	}
}

func TestStopGivesUp(t *testing.T) {
	source, asked := checked(t, "func run() {"+strings.Repeat("see();", 100)+"}", nil), 0
	source.Stopped = func() bool { asked++; return asked >= 10 }
	if _, err := NewProgram().Lower(source); !errors.Is(err, ErrStopped) || asked != 10 {
		t.Errorf("got %v, after asking %d times", err, asked)
	}
}

func TestLongLiteralIsNoCode(t *testing.T) {
	size := func(rows int) int {
		return len(lowered(t, NewProgram(), checked(t, "type R struct{ n int; s []string }; var rows = []*R{"+strings.Repeat(`{1, []string{"a"}},`, rows)+"}", nil)).Text())
	}
	if short, long := size(100), size(1000); short != long {
		t.Errorf("100 rows take %d bytes of code, and 1,000 take %d", short, long)
	}
}

// A declaration's syntax is checked again by later cells.
func TestSyntaxIsLeftAsItWas(t *testing.T) {
	source := checked(t, "var p *[1]int; var s = []int{"+strings.Repeat("1,", longLiteral)+"}; func run() { for range *p {} }", nil)
	text := func() string {
		var printed strings.Builder
		if err := format.Node(&printed, packages.Fset, source.Files[0]); err != nil {
			t.Fatal(err)
		}
		return printed.String()
	}
	before := text()
	if lowered(t, NewProgram(), source); text() != before {
		t.Errorf("the source has become\n%s", text())
	}
}

func TestFingerprint(t *testing.T) {
	of := func(source string) string {
		return Fingerprint(checked(t, source, nil).Package.Scope().Lookup("v").Type())
	}
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"var v func(a int)", "var v func(b int)", true},
		{"var v []byte", "type B = uint8; var v []B", true},
		{"type T struct{ next *T }; var v T", "type T struct{ next *T }; func (T) M() {}; var v T", true},
		{"var v func(...int)", "var v func([]int)", false},
		{"var v struct{ N int }", "var v struct{ N int `json:\"n\"` }", false},
		{"type U int; type T struct{ u *U }; var v T", "type U string; type T struct{ u *U }; var v T", false},
	} {
		if same := of(c.a) == of(c.b); same != c.same {
			t.Errorf("%s\n%s\nare the same: %v", c.a, c.b, same)
		}
	}
}

package eval_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/kernel/eval"
)

func (n *notebook) expect(source, want string) {
	n.t.Helper()
	if got := n.screen(source); !strings.Contains(got, want) {
		n.t.Errorf("%s\nshows\n%s\nwant %q", source, got, want)
	}
}

func TestInterruptKeepsState(t *testing.T) {
	n := newNotebook(t)
	for _, endless := range []string{"for {}", "for i := 0; i >= 0; i |= 1 { if i == 7 { continue } }", "a: goto b; b: goto a", "time.Sleep(time.Hour)"} {
		done := make(chan struct{})
		go func() {
			defer close(done)
			for !strings.Contains(n.stdout.take(), "begun") {
				time.Sleep(time.Millisecond)
			}
			n.Interrupt()
		}()
		outcome := n.run("kept := 42; fmt.Print(`begun`)\n" + endless)
		<-done
		if outcome.Failure == nil || outcome.Failure.Name != "interrupted" {
			t.Errorf("%s ended with %v", endless, outcome.Failure)
		}
		n.expect("kept", "42")
	}
}

func TestRestoreBringsBackAllButVariables(t *testing.T) {
	old := newNotebook(t)
	old.screen("import str \"strings\"\nconst (A = iota; B)\ntype T struct{}\nfunc (T) Name() string { return str.ToUpper(`t`) }\nscore := 7\nfunc show() int { return score }")
	old.screen("const B = 5")
	latest := map[string]eval.Entry{}
	for _, entry := range old.journal {
		latest[entry.Key] = entry
	}
	n := newNotebook(t)
	lost := n.Restore(slices.Collect(maps.Values(latest)))
	if !slices.Equal(lost, []string{"score"}) {
		t.Errorf("lost %v", lost)
	}
	n.expect("fmt.Sprint(A, B, T{}.Name(), str.Count(`aa`, `a`))", "0 5T2")
	n.expect("show()", "In[1]:6 no longer compiles: undefined: score")
	n.expect("score := 8\nshow()", "8")
}

func TestCompletionKnowsEarlierCells(t *testing.T) {
	n := newNotebook(t)
	n.screen("type Pet struct{ Name string }\n// Greet says hello.\nfunc (p Pet) Greet(times int) {}\npets := map[string]*Pet{}\nvar wait sync.WaitGroup")
	for typed, want := range map[string]string{`pets["é"].G`: "Greet", "wait.Wa": "Wait", "pe": "pets", "%w": "%who", "%%time\nPet{}.Na": "Name"} {
		if got := n.Complete(typed, len(typed)).Matches; !slices.ContainsFunc(got, func(m eval.Match) bool { return m.Text == want }) {
			t.Errorf("%s offers %v, and not %s", typed, got, want)
		}
	}
	const call = `pets["a"].Greet(`
	if text, _ := n.Inspect(call, len(call)); !strings.Contains(text, "Greet(times int)") || !strings.Contains(text, "says hello") {
		t.Errorf("inspection says %q", text)
	}
}

func TestPastedTextRuns(t *testing.T) {
	n := newNotebook(t)
	n.expect("\uFEFFx\u00a0:= 1\r\nx + 1\r\n", "2")
	n.expect("fmt.Println(“hi”)", "straight")
}

// Whatever a cell holds, compiling it must end in code or in a compile error.
func FuzzCompile(f *testing.F) {
	for _, seed := range []string{
		"x := 1; func f() int { return x }; f()", "type T[P any] struct{ p *T[P] }; var t T[int]; t",
		"var a, b = b, 1", "func (r R) m() {}; type R = S; type S int", "import . `fmt`; const (c = iota; d); L: goto L",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		n := newNotebook(t)
		n.screen("type S struct{ n int }; s := S{}; func g() S { return s }")
		if failure := n.run("%%lower\n" + source).Failure; failure != nil && failure.Name != "compile error" {
			t.Errorf("%q:\n%s", source, strings.Join(failure.Traceback, "\n"))
		}
	})
}

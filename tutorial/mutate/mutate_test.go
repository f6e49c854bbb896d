package mutate

import (
	"slices"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/tutorial/folder"
)

const program = `package main

func f(t *loop.Task, n int) (int, error) {
	t.Spawn(a)
	err := t.Await(b)
	for range n {
	}
	if n < 3 {
		return n, err
	}
	return n, nil
}

func main() { untouched(1) }
`

func TestEachKindOfMutantIsMade(t *testing.T) {
	mutants, err := Of(program)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"drop `t.Spawn(a)`":                         "{\n\t\n\terr :=",
		"swap `t.Spawn(a)` and `err := t.Await(b)`": "err := t.Await(b)\nt.Spawn(a)",
		">= for < in `n < 3`":                       "if (n) >= (3) {",
		"3+1 in `n < 3`":                            "if n < (3+1) {",
		"range n-1 in `for range n`":                "for range (n)-1 {",
		"drop the error of `return n, err`":         "{ return r0, nil }(n, err)",
		"Await for Spawn in `t.Spawn(a)`":           "t.Await(loop.Wait(loop.AllDone, spawned))",
		"Spawn for Await in `t.Await(b)`":           "t.Spawn(b); return nil",
	} {
		if i := slices.IndexFunc(mutants, func(m Mutant) bool { return m.Name == name }); i < 0 || !strings.Contains(mutants[i].Source, want) {
			t.Errorf("no mutant %s has %q", name, want)
		}
	}
	for _, m := range mutants {
		if m.Source == program || !strings.HasSuffix(m.Source, "{ untouched(1) }\n") {
			t.Errorf("%s changes nothing, or changes main", m.Name)
		}
	}
}

func TestProveWantsEverySurvivorListedAndNoOther(t *testing.T) {
	const source = "package main\n\nfunc f() {\n\tneeded()\n\tspare()\n}\n\nfunc main() {}\n"
	cell, _ := folder.Cell(source)
	judge := func(cell string) Result {
		if strings.Contains(cell, "f() {\n\tneeded()") {
			return Passed
		}
		return Failed
	}
	for want, equivalents := range map[string][]folder.Equivalent{
		"":                      {{Mutants: []string{"drop `spare()`"}, Why: "It is spare."}},
		"this mutant passes":    nil,
		"gives no why":          {{Mutants: []string{"drop `spare()`"}}},
		"no such mutant passes": {{Mutants: []string{"drop `spare()`", "drop `needed()`"}, Why: "Both are spare."}},
	} {
		e := folder.Exercise{Texts: folder.Texts{Equivalents: equivalents}, Solutions: []folder.Program{{Source: source, Cell: cell}}}
		if tally, err := Prove(e, judge); tally.Failed != 2 || (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %+v, %v; want 2 failed and %q", tally, err, want)
		}
	}
}

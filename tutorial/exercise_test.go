package tutorial

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/internal/markup"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/display"
)

// lastCard is a sink that keeps the latest output.
type lastCard struct{ display.Bundle }

func (c *lastCard) Show(_ string, b display.Bundle) { c.Bundle = b }
func (c *lastCard) Update(string, display.Bundle)   {}
func (c *lastCard) Clear(bool)                      {}

func cardOf(f func()) (plain, html string) {
	var c lastCard
	defer display.SetSink(display.SetSink(&c))
	f()
	return fmt.Sprint(c.Bundle["text/plain"]), fmt.Sprint(c.Bundle["text/html"])
}

func expectCard(t *testing.T, f func(), phrases ...string) string {
	t.Helper()
	plain, _ := cardOf(f)
	for _, phrase := range phrases {
		if !strings.Contains(plain, phrase) {
			t.Errorf("the card lacks %q:\n%s", phrase, plain)
		}
	}
	return plain
}

func mustDefine(t *testing.T, e Exercise) {
	t.Helper()
	if err := Define(e); err != nil {
		t.Fatal(err)
	}
}

func printing(lines ...string) loop.Coro {
	return func(*loop.Task) error { fmt.Println(strings.Join(lines, "\n")); return nil }
}

func TestCourseExercisesAreValidAndDistinct(t *testing.T) {
	seen := map[string]bool{}
	for _, a := range courseAssignments() {
		if err := a.validate(); err != nil || seen[a.ID] {
			t.Errorf("%s: error %v, seen before %v", a.ID, err, seen[a.ID])
		}
		seen[a.ID] = true
	}
}

func TestCheckExplainsAFailure(t *testing.T) {
	mustDefine(t, Exercise{ID: "count", Check: func(tr *Trial, count func(int) []int) {
		tr.Case("n = 3")
		got := count(3)
		tr.Suspect(slices.Contains(got, 0), "It starts at zero.")
		tr.Equal("the numbers", got, []int{1, 2, 3})
	}})
	for _, test := range []struct {
		answers []any
		want    []string
	}{
		{[]any{func(int) []int { return []int{1, 2, 3} }}, []string{"Passed"}},
		{[]any{func(int) []int { ToDo(); return []int{1, 2, 3} }}, []string{"Passed"}},
		{[]any{func(int) []int { ToDo(); return nil }}, []string{"To do"}},
		{[]any{func(int) []int { return []int{0, 1, 2} }}, []string{"n = 3", "first difference", "It starts at zero."}},
		{[]any{func(int) []int { fmt.Println("1 2 3"); return nil }}, []string{"Not yet", "Printed during the check", "1 2 3"}},
		{[]any{func(int) []int { panic("oops") }}, []string{"Not yet", "oops"}},
		{[]any{(func(int) []int)(nil)}, []string{"Not yet"}},
		{[]any{[]int{1, 2, 3}}, []string{"without calling it"}},
		{[]any{nil}, []string{"does not have the type"}},
		{nil, []string{"needs 1 more"}},
	} {
		expectCard(t, func() { Check("count", test.answers...) }, test.want...)
	}
	expectCard(t, func() { Answer("count", "a") }, "judged by `tutorial.Check`")
	expectCard(t, func() { Check("cuont") }, "no such exercise", "cuont")
}

func TestCheckAcceptsACoroSpelledOut(t *testing.T) {
	expectCard(t, func() {
		Check("breakfast", func(t *loop.Task, a, b, c func(*loop.Task) error) error { return t.Await(loop.Gather(a, b, c)) })
	}, "Passed")
}

func TestPredictReadsAGuessGenerously(t *testing.T) {
	mustDefine(t, Exercise{ID: "letters", Output: []string{"A", "B", "Start, then end"}})
	program := printing("A", "B", "Start, then end")
	for guess, want := range map[string]string{
		"A B Start, then end":        "Passed",
		"a,b,\nstart then END":       "Passed",
		"AB → start then end":        "Passed",
		"B A Start, then end":        "first difference",
		"A B":                        "prints 3 lines",
		"A Z Start, then end":        "never prints `Z`",
		"A -> B -> start, then end.": "Passed",
		" , ":                        "To do",
		"A A B Start, then end ":     "your guess has 4",
	} {
		plain := expectCard(t, func() { Predict("letters", program, guess) }, want)
		if isGuess := want == "Passed" || want == "first difference"; !isGuess && strings.Contains(plain, "then end") {
			t.Errorf("the guess %q gave the answer away:\n%s", guess, plain)
		}
	}
	expectCard(t, func() { Predict("letters", printing("B"), "B") }, "Not yet", "has been changed")
}

func TestAGuessIsReadAsPeopleTypeIt(t *testing.T) {
	for _, test := range []struct {
		printed      string // lines, with | between them
		right, wrong []string
	}{
		{"C|A|D|B", []string{
			"C -> A -> D -> B", "C, A, D, B.", "C-A-D-B", "[C A D B]", "C>A>D>B", "c=>a=>d=>b", "C ⇒ A ⟶ D • B", "C/A/D/B", "C|A|D|B", "C.A.D.B",
			"“C”, ‘A’, \"D\", `B`", "1. C 2. A 3. D 4. B", "1)C 2)A 3)D 4)B", "1 C, 2 A, 3 D, 4 B", "1st: C, 2nd: A, 3rd: D, 4th: B", "cadb",
			"first C, then A, then D and finally B", "- C\n- A\n- D\n- B", "ＣＡＤＢ", "C\u00a0A\u200b D\tB", `C\nA\nD\nB`, "C_A_D_B",
		}, []string{"C A B D", "C A D", "C <- A <- D <- B", "C A D B E", "2. C 1. A 3. D 4. B", "C not A D B", "CADBURY"}},
		{"s2|s1|f1", []string{"s2s1f1", "S2-S1-F1", "1. s2 2. s1 3. f1", "s2.s1.f1.", "s 2, s 1, f 1", "1. s 2 2. s1 3. f 1"}, []string{"s21 f1", "s1 s2 f1", "s 1 s 2 f 1", "s 2 1 f 1"}},
		{"a|1|a1", []string{"a 1 a1"}, []string{"a1 a1"}},
		{"trà|cơm", []string{"tra\u0300 co\u031bm", "TRÀ, CƠM"}, []string{"tra com"}},
		{"tra\u0300|b", []string{"trà b"}, nil},
		{"2|1|go", []string{"2-1-go", "1. 2 2. 1 3. go", "2. 1. go."}, []string{"2 -1 go", "-2 1 go", "1 2 go", "2.1 go"}},
		{"1|2|3", []string{"1. 2. 3.", "1,2,3", "123"}, []string{"1 2"}},
		{"-1|1.5", []string{"-1, 1.5."}, []string{"1 1.5", "-1 15"}},
		{"a|A", []string{"a A"}, []string{"A a"}},
		{"Hello, world!|x = 1|and", []string{"hello world, x = 1, and"}, []string{"hello world, x = -1, and", "hello world, x = 1"}},
	} {
		printed := strings.Split(test.printed, "|")
		for _, guess := range slices.Concat(test.right, test.wrong) {
			if lines, _ := readGuess(guess, printed); slices.Equal(lines, printed) != slices.Contains(test.right, guess) {
				t.Errorf("against %q, the guess %q is read as %q", printed, guess, lines)
			}
		}
	}
}

func TestAnswerTakesOneLetter(t *testing.T) {
	for choice, want := range map[string]string{"b": "Passed", " (B) ": "Passed", "'b'": "Passed", "Option B.": "Passed", "No: it should wait until it is told to stop": "Passed",
		"b) No": "Passed", "no, it should wait": "Passed", "yes": "It is not a", "no": "not a choice", "a) No": "not a choice", "no it sh": "not a choice",
		"a or b": "not a choice", "a": "It is not a", "": "To do", "ab": "not a choice", "z": "not a choice"} {
		expectCard(t, func() { Answer("stop-policy", choice) }, want)
	}
}

func TestAMistypedNameIsPutRight(t *testing.T) {
	for _, typed := range []string{"Ready-Queue", "ready queue", "ready_queue", "write the ready queue"} {
		expectCard(t, func() { Hint(typed) }, "no such exercise", "Did you mean `ready-queue`?")
	}
	expectCard(t, func() { Hint("ready") }, "no such exercise", "lists the names")
}

func TestHintsComeOneAtATime(t *testing.T) {
	mustDefine(t, Exercise{ID: "hinted", Output: []string{"secret"}, Hints: []string{"nudge", "shove"}})
	if plain := expectCard(t, func() { Hint("hinted") }, "nudge"); strings.Contains(plain, "shove") {
		t.Errorf("the first hint came with the second:\n%s", plain)
	}
	for range 2 {
		expectCard(t, func() { Hint("hinted") }, "2 of 2", "nudge", "shove", "tutorial.Solution")
	}
	expectCard(t, func() { Solution("hinted") }, "secret")
}

func TestProgressFollowsTheLatestAttempt(t *testing.T) {
	for _, attempt := range []struct{ choice, want string }{{"c", "1 of 8"}, {"a", "0 of 8"}} {
		cardOf(func() { Answer("safe-counter", attempt.choice) })
		expectCard(t, func() { Progress("02") }, attempt.want)
	}
	expectCard(t, func() { Progress("99") }, "no such notebook")
}

func TestDefineRefusesWhatCannotBeJudged(t *testing.T) {
	for want, e := range map[string]Exercise{
		"needs an ID":        {Output: []string{"A"}},
		"exactly one":        {ID: "x"},
		"must look like":     {ID: "x", Check: func() {}},
		"marked Right":       {ID: "x", Choices: []Choice{{Text: "no"}}},
		"the course has one": {ID: "breakfast", Output: []string{"A"}},
	} {
		if err := Define(e); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
}

func TestALearnersTextStaysText(t *testing.T) {
	const text = "<img src=x> `<b>` $1$"
	mustDefine(t, Exercise{ID: "markup", Title: text, Check: func(tr *Trial, text string) {
		fmt.Println(text)
		tr.Equal("the text", text, "")
	}})
	if _, html := cardOf(func() { Check("markup", text) }); markup.Check(html) != nil || strings.Count(html, "&lt;img") != 3 {
		t.Errorf("the title, the value and the printed line are not all escaped:\n%s", html)
	}
}

func TestLatenciesEndInEveryOrder(t *testing.T) {
	for n, want := range []int{0, 1, 3, 7, 25, 25} {
		sets := Latencies(n)
		slices.SortFunc(sets, slices.Compare[[]time.Duration])
		if got := len(slices.CompactFunc(sets, slices.Equal[[]time.Duration])); got != want {
			t.Errorf("Latencies(%d) has %d different sets, want %d", n, got, want)
		}
	}
}

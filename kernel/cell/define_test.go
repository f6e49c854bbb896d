package cell

import (
	"slices"
	"testing"
)

func TestHandInsInGoAndPython(t *testing.T) {
	const source = "tutorial.Check(\"a\", f)\n// tutorial.Check(\"no\")\n# tutorial.Check(\"no\")\ntutorial.Check('b c', g)\ntutorial.Answer(\"n\"+o)\ntutorial.Predict(`d`, p(\"no\""
	if got := IDs(HandIns(source)); !slices.Equal(got, []string{"a", "b c", "d"}) {
		t.Errorf("got %q", got)
	}
}

func TestDefinitionsAreOnlyThoseOfExercises(t *testing.T) {
	const source = `tutorial.Define(tutorial.Exercise{Check: func() { _ = Order{ID: "no"} }, ID: "a", Starter: "s"})
		all := []tutorial.Exercise{{ID: "b"}, {ID: name}}`
	if got := Definitions(source); !slices.Equal(got, []Definition{{ID: "a", Starter: "s"}, {ID: "b"}}) {
		t.Errorf("got %q", got)
	}
}

func TestSplitDefinitions(t *testing.T) {
	const (
		shared = "type Order int\n"
		secret = "func want(o Order) int { return 7 }\n"
		define = "tutorial.Define(tutorial.Exercise{Check: func(f func(Order) int) { want(1) }})\n"
		answer = "// Write f.\nfunc f(o Order) int { return 0 }\ntutorial.Check(`x`, f)"
	)
	if definitions, rest, ok := SplitDefinitions(shared + secret + define + answer); definitions != shared+secret+define || rest != shared+answer || !ok {
		t.Errorf("got %q, %q, %v", definitions, rest, ok)
	}
	if _, _, ok := SplitDefinitions("func main() {\n" + define + "tutorial.Check(`x`, 1)\n}"); ok {
		t.Error("one function was split")
	}
}

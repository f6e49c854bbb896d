package cell

import "testing"

func TestStandsApart(t *testing.T) {
	const hidden = "cases := map[int]int{low: rand.N(3)}\nfunc reference(n int) int { return n * factor }\n" +
		"tutorial.Define(tutorial.Exercise{Check: func(tr *tutorial.Trial, scale func(int) int) { scale(reference(cases[0])) }})\n"
	for _, test := range []struct {
		more, other, prose string
		want               bool
	}{
		{"", "func scale(n int) int { return n }", "In all cases, see `scale`.", true},
		{"", "cases := 3\nfmt.Println(cases)", "", true},
		{"", `import "strings"`, "", true},
		{"", "const factor = 7", "", false},
		{"", "const low = 1", "", false},
		{"", `import "math/rand/v2"`, "", false},
		{"", `import . "strings"`, "", false},
		{"", "%%show\nreference(1)", "", false},
		{"", "", "Try `reference(2)`.", false},
		{`import "crypto/rand"`, "rand.Text()", "", false},
		{"func (Job) String() string { return `` }", "type Job int", "", false},
		{"hint := \"Call `reference`.\"", "", "", false},
		{"solution := `tutorial.Check(\"scale\", reference)`", "", "", false},
	} {
		if got := StandsApart(hidden+test.more, []string{test.other}, []string{test.prose}); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

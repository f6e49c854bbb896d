package assist

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/kernel/packages"
)

var notebook = Context{
	Magics: []Name{{"%who", "magic", "Lists names."}, {"%%time", "magic", "Times."}},
	Names: func() []Name {
		return []Name{{"Point", "type", "struct"}, {"origin", "variable", "Point"}, {"path", "variable", "[]Point"}, {"rand", "module", "math/rand/v2"}}
	},
	Prelude: func([]string) string {
		return `import "math/rand/v2"
// A Point is a place.
type Point struct {
	X, Y int // in metres
	label string
}
// Move shifts p.
func (p *Point) Move(dx int)
var origin Point
var path []Point
var _ *rand.Rand`
	},
}

// at removes the mark ‸ and returns where it was.
func at(marked string) (string, int) {
	return strings.Replace(marked, "‸", "", 1), strings.Index(marked, "‸")
}

var completions = map[string]string{
	"fmt.Sprint‸":            "Sprint Sprintf Sprintln",
	"fmt.printl‸":            "Println",
	"origin.‸":               "Move X Y label",
	"path[0].M‸ove(1)":       "Move",
	"Point{}.‸":              "X Y label",
	"(*Point).‸":             "Move",
	"ori‸":                   "origin",
	"strco‸":                 "strconv",
	"fallt‸":                 "fallthrough",
	"appe‸":                  "append",
	"loop.SetH‸":             "SetHost",
	"rand.IntN‸":             "IntN",
	"slices.SortedS‸":        "SortedStableFunc",
	"slices.splic‸":          "",
	"nothing.‸":              "",
	"1.‸":                    "",
	"// origin.‸":            "",
	`"ori‸"`:                 "",
	"%%t‸":                   "%%time",
	"!ls d/*\n%%\norigin.X‸": "X",
	"x := 1\n%wh‸":           "%who",
	"%who ori‸":              "",
	"!ori‸":                  "origin",
	"%%time\norigin.X‸":      "X",
	`import "container/‸`:    "container/heap container/list container/ring",
	"Point{X: 1, lab‸":       "label",
	"[]*Point{{lab‸}}":       "label",
	"fresh := fres‸":         "",
	"go origin.M‸":           "Move",
	"func f(t *time.Tick‸":   "Ticker Tick",

	"chào := \"xin 🌍\"; chào2 := 1; chà‸":                                    "chào2 chào",
	"x\u00A0:=\u00A0origin\r\nx.M‸":                                          "Move",
	"x := 1\nx := time.Now()\nx.UnixN‸":                                      "UnixNano",
	"origin := origin.label\nfmt.Println(origin.‸":                           "",
	"origin := &origin\norigin.M‸":                                           "Move",
	"type Point struct{ Z int }\norigin.‸":                                   "Move Z",
	"import r \"crypto/rand\"\nr.Te‸":                                        "Text",
	"import \"crypto/rand\"\nrand.Te‸":                                       "Text",
	"time := origin\ntime.M‸":                                                "Move",
	"1 2 3\nx := origin\nx.M‸\n)":                                            "Move",
	"func f() {\n\tvar mu sync.Mutex\n\tdefer mu.Un‸\n\tg()\n}":              "Unlock",
	"func f() {\n\tfor _, p := range path {\n\t\tif p.X > 0 && p.‸":          "Move X Y label",
	"for i := 0; i < origin.X‸":                                              "X",
	"switch v := any(1).(type) {\ncase error:\n\tv.‸":                        "Error",
	"select {\ncase now := <-time.After(1):\n\tnow.UnixN‸":                   "UnixNano",
	"sort.Slice(path, func(first, second int) bool { return seco‸":           "second",
	"func (p *Point) Len(scale int) int { return total + sca‸ }\ntotal := 1": "scale scanner",
	"func (p *Point) Len() int { return p.X + tot‸ }\ntotal := 1":            "total",
	"func f() { b.WriteS‸ }\nb := new(strings.Builder)":                      "WriteString",
	"package main\nfunc main() { later.M‸ }\nvar later = origin":             "Move",
	"func f[T fmt.Stringer](x T) { x.‸ }":                                    "String",
	"type E struct{ *Point; sync.Once }\nvar e E\ne.‸":                       "Do Move Once Point X Y label",
	"var p atomic.Pointer[Point]\np.Load().M‸":                               "Move",
	"if inner := 1; true {}\ninne‸":                                          "",
}

func TestComplete(t *testing.T) {
	for marked, want := range completions {
		source, cursor := at(marked)
		completion := Complete(notebook, source, cursor)
		var got []string
		for _, match := range completion.Matches {
			got = append(got, match.Text)
			if typed := source[completion.Start:completion.End]; !strings.HasPrefix(strings.ToLower(match.Text), strings.ToLower(typed)) {
				t.Errorf("%q: %s would replace %q", marked, match.Text, typed)
			}
		}
		if wanted := strings.Fields(want); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(wanted))) {
			t.Errorf("%q: got %q, want %q", marked, got, wanted)
		}
	}
}

func TestMatchesHaveKindsAndSignatures(t *testing.T) {
	got := Complete(notebook, "origin.", 7).Matches[:2]
	if want := []Name{{"Move", "function", "func(dx int)"}, {"X", "property", "int"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestInspect(t *testing.T) {
	for marked, want := range map[string][]string{
		"origin.Mo‸ve(1)":           {"func (*Point).Move(dx int)", "Move shifts p."},
		"x := \"é\"; origin.Move(‸": {"Move shifts p."},
		"origin.Move(len(path), ‸)": {"Move shifts p."},
		"origin.Move(unknown‸":      {"Move shifts p."},
		"Poi‸nt":                    {"type Point struct {\n\tX int", "Move(dx int)", "A Point is a place."},
		"Point{X‸: 1}":              {"field X int", "in metres"},
		"n‸ := 1.5":                 {"var n float64"},
		"// Twice doubles.\nfunc Tw‸ice(n int) int { return 2 * n }": {"func Twice(n int) int", "Twice doubles."},
		"// k is big.\nconst k = 1 << 10\nk‸":                        {"= 1024", "k is big."},
		"func f(p Point) {\n\tif p‸.X":                               {"var p Point"},
		"func f(p Point) { _ = p‸ }\nf(origin)":                      {"var p Point"},
		"loop.SetHost‸":                                              {"func loop.SetHost(h loop.Host)", "installs"},
		"loop.Position{}.File‸":                                      {"field File string", "In[3]"},
		"loop.CurrentHost().Warn(‸":                                  {"warning"},
		"fmt.Println(\"a ‸b\")":                                      {"func fmt.Println(a ...any) (n int, err error)", "newline"},
		"slices.Sort[[]int](‸":                                       {"func slices.Sort[S ~[]E, E cmp.Ordered](x S)", "ascending"},
		"new(atomic.Pointer[int]).Load‸":                             {"Load() *int", "atomically"},
		"sync.WaitGroup‸":                                            {"private fields", "Wait()"},
		"strings‸":                                                   {"package strings", "UTF-8"},
		"rand‸":                                                      {"math/rand/v2"},
		"append(‸":                                                   {"func append(s []T", "Keep the result"},
		"%wh‸o":                                                      {"Lists"},
	} {
		source, cursor := at(marked)
		got, _ := Inspect(notebook, source, cursor)
		for _, part := range want {
			if !strings.Contains(got, part) {
				t.Errorf("%q: no %q in\n%s", marked, part, got)
			}
		}
	}
	for _, marked := range []string{"‸", "unknown‸", "origin.fmt‸", "// origin‸", "1 + ‸2"} {
		source, cursor := at(marked)
		if got, found := Inspect(notebook, source, cursor); found {
			t.Errorf("%q: found %s", marked, got)
		}
	}
}

// The fuzzer goes round Complete's recover, to see what that would hide.
func FuzzComplete(f *testing.F) {
	for marked := range completions {
		source, cursor := at(marked)
		f.Add(source, cursor)
	}
	f.Fuzz(func(t *testing.T, source string, cursor int) {
		cursor = clamp(source, cursor)
		if start, _ := candidatesAt(notebook, source, cursor); start < 0 || start > cursor {
			t.Fatalf("replaces from %d to %d", start, cursor)
		}
		explain(notebook, tidy(source), cursor)
	})
}

// The worst case: the cell reaches all that 500 earlier cells declared.
func BenchmarkCompleteAt500Cells(b *testing.B) {
	var names []Name
	var prelude strings.Builder
	for i := range 500 {
		names = append(names, Name{fmt.Sprint("step", i), "function", "func(n int) *T"}, Name{fmt.Sprint("T", i), "type", "struct"})
		fmt.Fprintf(&prelude, "// Step %d.\nfunc step%[1]d(n int) *T%[1]d\ntype T%[1]d struct{ next *T%d; n int }\n", i, max(i-1, 0))
	}
	c := Context{Names: func() []Name { return names }, Prelude: func([]string) string { return prelude.String() }}
	if _, err := packages.Import("fmt"); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if source := "fmt.Println(step499(1).ne"; len(Complete(c, source, len(source)).Matches) != 1 {
			b.Fatal("no match")
		}
	}
}

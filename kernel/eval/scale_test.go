package eval_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// rows repeats a format, whose verbs get the number of the row.
func rows(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)) + "\n")
	}
	return text.String()
}

func oneCell(opening, row, closing string) func(int) []string {
	return func(n int) []string { return []string{opening + "\n" + rows(n, row) + closing} }
}

// manyCells follows the first cell with n more, in which # is their number and @ the last's.
func manyCells(first, each string) func(int) []string {
	return func(n int) []string {
		cells := []string{first}
		for i := range n {
			cells = append(cells, strings.NewReplacer("#", fmt.Sprint(i+1), "@", fmt.Sprint(i)).Replace(each))
		}
		return cells
	}
}

const rowType = "type Row struct{ id int; name string; score float64 }\n"

var growingNotebooks = []struct {
	name  string
	size  int
	cells func(size int) []string
}{
	{"rows", 10000, oneCell(rowType+"xs := []Row{", `{#, "n#", #.5},`, "}")},
	{"map", 10000, oneCell(rowType+"xs := map[string]*Row{", `"k#": {id: #, name: "n#"},`, "}")},
	{"nested", 10000, oneCell("xs := [...]map[string]any{", `{"id": #, "tags": []string{"a", "b"}},`, "}")},
	{"computed", 10000, oneCell(rowType+"xs := []Row{", `{#, strconv.Itoa(#), #.5},`, "}")},
	{"arguments", 10000, oneCell("x := fmt.Sprint(", "#,", ")")},
	{"statements", 10000, oneCell("func f(x int) int {", "x = x*3 + #", "return x }\nf(1)")},
	{"calls", 10000, oneCell("func f() (xs []string) {", "xs = append(xs, strconv.Itoa(#))", "return }\nlen(f())")},
	{"ifs", 10000, oneCell("func f(x int) int {", "if x%7 == 1 { x += # }", "return x }\nf(1)")},
	{"cases", 10000, oneCell("func f(x int) string { switch x {", `case #: return "n#"`, "}; return `` }\nf(1)")},
	{"variables", 1000, oneCell("", "v# := #", "")},
	{"functions", 1000, oneCell("", "func f#() int { return # }", "")},
	{"chain", 1000, manyCells("func f0() int { return 0 }", "func f#() int { return f@() + 1 }")},
	{"chain-called", 1000, manyCells("func f0() int { return 0 }", "func f#() int { return f@() + 1 }\nf#()")},
	{"methods", 1000, manyCells("type T struct{}\nvar t T", "func (T) M#() int { return # }\nfmt.Sprint(t, t.M#())")},
}

// BenchmarkGrowth runs notebooks at two sizes, ten times apart. Linear cost is a ratio of 10.
func BenchmarkGrowth(b *testing.B) {
	for _, g := range growingNotebooks {
		b.Run(g.name, func(b *testing.B) {
			timed := func(size int) time.Duration {
				n, cells, began := newNotebook(b), g.cells(size), time.Now()
				for _, source := range cells {
					if failure := n.run(source).Failure; failure != nil {
						b.Fatal(failure.Traceback)
					}
				}
				return time.Since(began)
			}
			timed(1) // which loads the packages
			var small, large time.Duration
			for b.Loop() {
				small, large = small+timed(g.size/10), large+timed(g.size)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(large.Seconds()/float64(b.N), "s")
			b.ReportMetric(float64(large)/float64(small), "time/tenth")
		})
	}
}

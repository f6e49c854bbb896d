package cell

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"
)

var splits = map[string][]string{
	"package main\nimport \"fmt\"\nconst a = 1; var b int\ntype T int":  {"P package main", `I import "fmt"`, "C const a = 1", "V var b int", "T type T int"},
	"func f() {}\nfunc (t T) M() {}\nfunc (t *L[E]) M() {}":             {"F func f() {}", "F func (t T) M() {}", "F func (t *L[E]) M() {}"},
	"func() {}()\nfunc(a int) T { return 1 }(2)":                        {"S func() {}()", "S func(a int) T { return 1 }(2)"},
	"func() L[int] { return nil }()\nfunc(a int) (b int) { return }(1)": {"S func() L[int] { return nil }()", "S func(a int) (b int) { return }(1)"},
	"if x := f(); ok {\n} else if y := g(); y {\n}\nx":                  {"S if x := f(); ok {\n} else if y := g(); y {\n}", "S x"},
	"if s := []int{1}; len(s) > 0 { f() }; g()":                         {"S if s := []int{1}; len(s) > 0 { f() }", "S g()"},
	"outer:\nfor i := 0; i < 3; i++ {}; for ;; {}":                      {"S outer:\nfor i := 0; i < 3; i++ {}", "S for ;; {}"},
	"switch f := func() {}; {}\nswitch x := y.(type) {}":                {"S switch f := func() {}; {}", "S switch x := y.(type) {}"},
	"x := 1 // one\n// Doc\n// more\nfunc f() {}\n// no\n\nvar y = 2":   {"S x := 1", "F // Doc\n// more\nfunc f() {}", "V var y = 2"},
	"x := `a\n;b` +\n\t\"é\"\n}\ny":                                     {"S x := `a\n;b` +\n\t\"é\"", "S }", "S y"},
	"func f()\n{\n}":                                                    {"F func f()\n{\n}"},
	"f(\nx := 1":                                                        {"S f(\nx := 1"},
	"// nothing\n;;\n/* */":                                             nil,
}

func TestSplit(t *testing.T) {
	for source, want := range splits {
		var got []string
		for _, chunk := range Split(source) {
			got = append(got, fmt.Sprintf("%c %s", "PICTVFS"[chunk.Kind], source[chunk.Start:chunk.End]))
		}
		if !slices.Equal(got, want) {
			t.Errorf("Split(%q)\n got %q\nwant %q", source, got, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for source := range splits {
		f.Add(source)
	}
	f.Add("\uFEFFx\u00A0:= `\r\n` /*\r*/ \xff '")
	f.Fuzz(func(t *testing.T, source string) {
		chunks, end := Split(source), 0
		for _, chunk := range chunks {
			if chunk.Start < end || chunk.End <= chunk.Start || chunk.End > len(source) {
				t.Fatalf("chunks out of order: %v", chunks)
			}
			end = chunk.End
		}
		for _, tok := range Scan(source) {
			inside := slices.ContainsFunc(chunks, func(c Chunk) bool { return c.Start <= tok.Start && tok.End <= c.End })
			if !inside && tok.Kind != token.COMMENT && tok.Kind != token.SEMICOLON {
				t.Fatalf("%v is in none of %v", tok, chunks)
			}
		}
		if isStatements(source) {
			if offset, failed := firstError(source); failed {
				t.Fatalf("valid statements were cut badly, at %d: %v", offset, chunks)
			}
		}
		if strings.Count(Clean(source), "\n") != strings.Count(source, "\n") {
			t.Fatal("Clean changed the number of lines")
		}
		if offset, _, _ := Advice(source); offset > len(source) {
			t.Fatalf("advice at %d", offset)
		}
		Completeness(source)
	})
}

// isStatements reports whether source is a whole function body.
func isStatements(source string) bool {
	file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func _() {"+source+"\n;_()}", 0)
	if err != nil || len(file.Decls) != 1 {
		return false
	}
	// The parser takes a function type for an expression, and Go does not.
	return !slices.ContainsFunc(Split(source), func(c Chunk) bool { return c.Kind == Func }) && len(file.Decls[0].(*ast.FuncDecl).Body.List) > 1
}

func TestClean(t *testing.T) {
	for source, want := range map[string]string{
		"\uFEFFx := 1\r\ny := 2\r\n":        "x := 1\ny := 2\n",
		"x\u00A0:=\u2003\"a\u00A0b\"\u200B": "x := \"a\u00A0b\"",
		"\u00A0\u00A0f('\u00A0', `\u00A0`)": "  f('\u00A0', `\u00A0`)",
		"x\n\uFEFFy // \uFEFFé":             "x\ny // é",
	} {
		if got := Clean(source); got != want {
			t.Errorf("Clean(%q) = %q, want %q", source, got, want)
		}
	}
}

func TestCompleteness(t *testing.T) {
	for source, want := range map[string]string{
		"": "complete", "x := 1": "complete", "func f() {}\nf() // (": "complete", "%who": "complete", "%%time\nf()": "complete",
		"func f() {": "incomplete\t", "for {\nif x {": "incomplete\t\t", "x := 1 +": "incomplete\t", "f(1,\n": "incomplete\t",
		"!ls `": "complete", "!ls \\": "incomplete", "%%sh\nls": "incomplete", "%%sh\nls\n": "complete", "%%": "incomplete", "!f(": "incomplete\t",
		"s := `a": "incomplete", "/* a": "incomplete", "%%time": "incomplete", "%%time\nfor {": "incomplete\t",
		"x := )": "invalid", "1 2": "invalid", `f("a`: "invalid", "def f():": "invalid", "import = 7q": "invalid",
	} {
		if state, indent := Completeness(source); string(state)+indent != want {
			t.Errorf("Completeness(%q) = %s, %q; want %q", source, state, indent, want)
		}
	}
}

func TestAdvice(t *testing.T) {
	// The advice must point at ‸.
	for marked, want := range map[string]string{
		"fmt.Println(‸“hi”)":                       "straight",
		"x := \"é\"\n‸async def ping():\n  pass":   "*loop.Task",
		"func f() {\n\t‸await asyncio.sleep(1)\n}": "t.Await",
		"x := ‸await f()":                          "t.Await",
		"‸go get example.com/m":                    "begins with !",
		"‸% test":                                  "no space",
		"‸def f(x):\n  return x":                   "starts with func",
		"func g() {\n\t‸yield x\n}":                "yield(1)",
		"func g() {\n\t‸yield f(x)\n}":             "yield(1)",
		"‸import asyncio":                          "loop",
		"‸import fmt":                              "quoted",
		"‸while x < 3 {\n}":                        "only loop",
		"for i ‸in range(3):\n  print(i)":          "range 10",
		"if x > 1‸:\n  print(x)":                   "braces",
		"if a ‸and b {\n}":                         "&&",
		"‸# it's a comment":                        "//",
		"fmt.Println(‸'hello')":                    "double quotes",
		"print(‸f\"{x}\")":                         "Sprintf",
		"if x {\n}\n‸else {\n}":                    "} else {",
		"func f()\n‸{\n}":                          "end of the line",
		"func f() {\n\t‸func g() {\n\t}\n}":        "name := func",
		"try:\n  f()\n‸except E:\n  g()":           "error",
		"x := 3 ‸– 1":                              "minus",
	} {
		offset, message, _ := Advice(strings.Replace(marked, "‸", "", 1))
		if offset != strings.Index(marked, "‸") || !strings.Contains(message, want) {
			t.Errorf("%q: at %d, %q; want %q", marked, offset, message, want)
		}
	}
	for _, source := range []string{
		"await := 1", "x := \"“await it”\" 1 // def f(", "f('a', 'b' 1)", "func g(yield func(int) bool) { 1 2 }", "type T struct {\n\tclass string\n}\n1 2",
	} {
		if _, message, ok := Advice(source); ok {
			t.Errorf("%q: needless advice: %s", source, message)
		}
	}
}

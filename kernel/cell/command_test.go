package cell

import (
	"errors"
	"go/format"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	for source, want := range map[string]string{
		"!ls d/*\n%who\n!echo `":         "!|ls d/*;%who|;!|echo `",
		"x := 1 // c\n  %env A b\nx":     "%env|A b",
		"!*go get \\\n m\n%% -v":         "!*|go get \\\n m;%%|-v",
		"//gonb:%%\n//gonb:not\n// %who": "%%|",
		"x := a +\n!b\ny := a\n!= b":     "",
		"f(\n!a)\n`\n%who`\n/*\n!ls*/":   "",
		"x; !ls\n% 2\n!f(x)":             "",
	} {
		commands, code := Commands(source, LooksLikeGo)
		var got []string
		for _, c := range commands {
			got = append(got, c.Name+"|"+c.Args)
			source = Blank(source, c.Start, c.End)
		}
		if strings.Join(got, ";") != want || code != source {
			t.Errorf("got %q and the code %q, want %q", got, code, want)
		}
	}
}

func TestWords(t *testing.T) {
	got, err := Command{Args: `a  --b="c d" '' C:\e it's "f\"g" 'h "i"'`}.Words()
	if want := []string{"a", "--b=c d", "", `C:\e`, "it's", `f"g`, `h "i"`}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := (Command{Args: `"a`}).Words(); err == nil {
		t.Error("an open quote passes")
	}
}

func formatted(source string) (string, error) {
	commands, _ := Commands(source, LooksLikeGo)
	return Format(source, commands)
}

func TestFormat(t *testing.T) {
	for source, want := range map[string]string{
		"\n  x:=1\n  x+ 1 // two\n\n":                      "x := 1\nx + 1 // two",
		"func f( ){}\n// call\nfunc(){f( )}()\nvar a=1":    "func f() {}\n// call\nfunc() { f() }()\nvar a = 1",
		"x:=1;func f( ){}\n\n\nimport \"os\"":              "x := 1\nfunc f() {}\n\nimport \"os\"",
		"import \"os\"\nvar a=1\nf( )":                     "import \"os\"\n\nvar a = 1\nf()",
		"var a=1\n\n\n%%  -v\nif a>1{\ns:=`\n b`}\n!ls  a": "var a = 1\n\n%%  -v\nif a > 1 {\n\ts := `\n b`\n}\n!ls  a",
		"// only this": "// only this",
	} {
		got, err := formatted(source)
		if again, _ := formatted(got); err != nil || got != want || again != got {
			t.Errorf("%q became %q and then %q, %v; want %q", source, got, again, err, want)
		}
	}
	_, err := formatted("!ls\nx := )")
	if syntax, ok := errors.AsType[*SyntaxError](err); !ok || syntax.Offset != 9 {
		t.Errorf("got %#v", err)
	}
}

func TestAFileIsFormattedAsByGofmt(t *testing.T) {
	paths, _ := filepath.Glob("*.go")
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		spoiled := regexp.MustCompile(`(?m)^\t+`).ReplaceAll(file, []byte(" "))
		want, _ := format.Source(spoiled)
		if got, err := formatted(string(spoiled)); got+"\n" != string(want) {
			t.Errorf("%s differs: %v", path, err)
		}
	}
}

func FuzzCommands(f *testing.F) {
	f.Add("!a \\\n%% b\nx := `\n//gonb:!\\")
	f.Fuzz(func(t *testing.T, source string) {
		commands, code := Commands(source, LooksLikeGo)
		if len(code) != len(source) || strings.Count(code, "\n") != strings.Count(source, "\n") {
			t.Fatalf("the code has moved: %q", code)
		}
		Verbatim(source)
		_, _ = Format(source, commands)
	})
}

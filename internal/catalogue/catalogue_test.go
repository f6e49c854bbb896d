package catalogue

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/unicode/norm"

	"github.com/loopbook/loopbook/internal/phrase"
)

func use(t *testing.T, folder, file string) {
	t.Helper()
	l, err := Load(fstest.MapFS{folder + "/a.po": {Data: []byte(file)}}, folder)
	if err != nil {
		t.Fatal(err)
	}
	phrase.Use(l)
	t.Cleanup(func() { phrase.Use(phrase.English) })
}

func TestAThirdLanguageIsOnlyData(t *testing.T) {
	use(t, "pl", `msgctxt "count"
msgid "1 turn"
msgid_plural "%s turns"
msgstr[0] "jedna tura"
msgstr[1] "%s tury"
msgstr[2] "%s tur"
`)
	for n, want := range map[int]string{1: "jedna tura", 2: "2 tury", 5: "5 tur", 22: "22 tury", 112: "112 tur", 12_000: "12\u00a0000 tur"} {
		if got := phrase.Count(n, "turn"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := phrase.Say("line %d, 1 turn", 1200); got != "line 1200, 1 turn" {
		t.Errorf("what has no translation became %q", got)
	}
}

func TestAFileAsEditorsSaveIt(t *testing.T) {
	use(t, "vi", "\uFEFF"+norm.NFD.String("msgid \"ready queue\"\r\nmsgstr \"hàng đợi \"\r\n\"sẵn sàng\"\r\n"))
	if got := phrase.Text("ready queue"); got != "hàng đợi sẵn sàng" {
		t.Errorf("got %+q", got)
	}
}

func TestAnErrorIsEnglishUntilItIsShown(t *testing.T) {
	use(t, "vi", "msgid \"%w after %s\"\nmsgstr \"%w sau %s\"\n\nmsgid \"the start\"\nmsgstr \"lúc đầu\"\n")
	err := fmt.Errorf("the start: %w", phrase.Errorf("%w after %s", io.EOF, phrase.Part("the start")))
	if err.Error() != "the start: EOF after the start" || !errors.Is(err, io.EOF) {
		t.Errorf("the error is %q", err)
	}
	if got := phrase.Shown(err.Error()); got != "the start: EOF sau lúc đầu" {
		t.Errorf("it is shown as %q", got)
	}
}

func TestOpen(t *testing.T) {
	for name, want := range map[string]string{"vi": "vi", " VI ": "vi", "vi-VN": "vi", "vi_VN.UTF-8": "vi", "en-GB": "en", "": "en", "fr": "", "vn": "", "../vi": "", "Tiếng Việt": ""} {
		l, err := Open(name)
		if want == "" && (err == nil || !strings.Contains(err.Error(), "en, vi")) || want != "" && (err != nil || l.Tag() != want) {
			t.Errorf("Open(%q) = %s, %v; want %q", name, l.Tag(), err, want)
		}
	}
}

func TestOnlyWordsAreTranslated(t *testing.T) {
	for cell, want := range map[string]string{
		"//go:embed a\ns := \"// a\" + `\n// b` + '\"' // c \"d\"\n\t// e\n\t// f\ng()": "//go:embed a\ns := \"// a\" + `\n// b` + '\"' // C \"D\"\n\t// E\n\t// F\ng()",
		"%%python\nx = 7 // two  # a\n'''\n# b\n'''":                                    "%%python\nx = 7 // two  # A\n'''\n# b\n'''",
	} {
		if got := Code(cell, strings.ToUpper); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
	if got := Code("// a\nb()", func(string) string { return "a\nc()" }); got != "// a\nb()" {
		t.Errorf("a translation of more lines gave %q", got)
	}
	got := Markdown("a\nb\n\n```go\nc() // d\n\ne()\n```\n"+`<img alt="f" src="data:image/svg+xml,%3Ctext%20x='1'%3Eg%3C/text%3E">`, func(s string) string { return s + "<ư" })
	if want := "a\nb<ư\n\n```go\nc() // d<ư\n\ne()\n```\n" + `<img alt="f&lt;ư" src="data:image/svg+xml,%3Ctext%20x='1'%3Eg%26lt%3B%C6%B0%3C/text%3E">`; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := Load(translations, "translations/vi"); err != nil {
			b.Fatal(err)
		}
	}
}

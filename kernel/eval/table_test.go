package eval_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/internal/markup"
)

func TestTables(t *testing.T) {
	n := newNotebook(t)
	n.screen(`type job struct { Name string; took time.Duration }
type named struct{ n int }
func (named) String() string { return "own" }
type jobs []job
func (jobs) String() string { return "jobs" }`)
	for source, want := range map[string]string{
		`[]job{{"<b>&", time.Second}}`:            "|Name|took|/0|&lt;b&gt;&amp;|1s|/",
		`[...]*job{nil, {"a", 0}}`:                "|Name|took|/0|&lt;nil&gt;|/1|a|0s|/",
		`map[int]string{10: "a", 9: "b"}`:         "key|value|/9|b|/10|a|/",
		`map[string]job{"k": {}}`:                 "key|Name|took|/k||0s|/",
		`map[any]any{nil: nil}`:                   "key|value|/&lt;nil&gt;|&lt;nil&gt;|/",
		`[]named{{1}}`:                            "|value|/0|own|/",
		`[]job{{Name: strings.Repeat("é", 300)}}`: "|Name|took|/0|" + strings.Repeat("é", 200) + "…|0s|/",
		`jobs{{}}`: "",
		`[]job{}`:  "",
		`[]int{1}`: "",
		`job{}`:    "",
	} {
		value := n.run(source).Value
		html, _ := value["text/html"].(string)
		got := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(strings.NewReplacer("</td>", "|", "</tr>", "/").Replace(html), "")
		if got != want || markup.Check(html) != nil {
			t.Errorf("%s is\n%s\nwant\n%s", source, got, want)
		}
		if plain := n.screen("fmt.Print(" + source + ")"); value["text/plain"] != plain && !strings.Contains(plain, "0x") {
			t.Errorf("the text of %s is %q, want %q", source, value["text/plain"], plain)
		}
	}
	if html := n.run("make([]job, 5000)").Value["text/html"].(string); strings.Count(html, "<tr>") != 101 || !strings.Contains(html, "first 100 of 5000 rows") {
		t.Errorf("a long table is %.200s", html)
	}
}

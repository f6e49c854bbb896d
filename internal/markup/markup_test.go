package markup

import (
	"strings"
	"testing"
)

func TestATableIsAlignedWithoutItsStyles(t *testing.T) {
	table := Table([]Row{
		{Cells: []string{"you", "Go"}, Header: true},
		{Cells: []string{"<code>" + Text("a<b") + "</code> or", "c"}, Tint: "1,2,3"},
	})
	got := tag.ReplaceAllString(strings.ReplaceAll(table, "</div>", "\n"), "")
	if want := "you     Go\na&lt;b or  c\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if err := Check(Box("1,2,3", table+Text("<table> for $5"))); err != nil {
		t.Error(err)
	}
}

func TestCheckFindsWhatAnExportWouldEscape(t *testing.T) {
	for _, content := range []string{"<th></th>", "a<br>b", `<div><details open>x</details></div>`, `<img src="x">`} {
		if Check(content) == nil {
			t.Errorf("%s passed", content)
		}
	}
}

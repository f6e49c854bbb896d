package eval_test

import (
	"strings"
	"testing"
)

func TestTheEditorKnowsImportedPackages(t *testing.T) {
	t.Chdir(t.TempDir())
	n := newNotebook(t)
	n.screen("%%writefile shape/shape.go\npackage shape\n\ntype Box struct{ hidden int }\n\n// Area is in square metres.\nfunc (Box) Area() int { return 1 }")
	if shown := n.screen("import \"./shape\"\nbox := shape.Box{}\nlimiter := rate.NewLimiter(1, 1)"); shown != "" {
		t.Fatal(shown)
	}
	for typed, want := range map[string][2]string{
		"box.":           {"Area", "square metres"},
		"shape.B":        {"Box", "struct"},
		"limiter.WaitN":  {"WaitN", "blocks until"},
		"errgroup.WithC": {"WithContext", "derived"},
	} {
		completion := n.Complete(typed, len(typed))
		if len(completion.Matches) != 1 || completion.Matches[0].Text != want[0] {
			t.Errorf("%s is completed by %v", typed, completion.Matches)
		}
		whole := typed[:completion.Start] + want[0]
		if text, _ := n.Inspect(whole, len(whole)); !strings.Contains(text, want[1]) {
			t.Errorf("%s is explained by %q", whole, text)
		}
	}
}

package eval_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "write what the cells show into the transcripts")

// A transcript is a notebook: each "cell" is followed by what it "shows", if anything.
func TestTranscripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("the transcripts are missing")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			n, got := newNotebook(t), &txtar.Archive{Comment: want.Comment}
			for _, part := range want.Files {
				if part.Name != "cell" {
					continue
				}
				got.Files = append(got.Files, part)
				if shown := n.screen(string(part.Data)); shown != "" {
					got.Files = append(got.Files, txtar.File{Name: "shows", Data: []byte(shown + "\n")})
				}
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(got), 0o644); err != nil {
					t.Fatal(err)
				}
				return
			}
			gotCells, wantCells := strings.Split(string(txtar.Format(got)), "-- cell --\n"), strings.Split(string(txtar.Format(want)), "-- cell --\n")
			for i := range wantCells {
				if gotCells[i] != wantCells[i] {
					t.Errorf("In[%d] is\n%s\nwant\n%s", i, gotCells[i], wantCells[i])
				}
			}
		})
	}
}

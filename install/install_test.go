package install

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func TestWriteCourseKeepsWhatIsThere(t *testing.T) {
	dir := t.TempDir()
	mine, link, fresh := filepath.Join(dir, "a.ipynb"), filepath.Join(dir, "b.ipynb"), filepath.Join(dir, "c.ipynb")
	if err := os.WriteFile(mine, []byte("my work"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(filepath.Join(dir, "unmounted"), link); err != nil {
		t.Skip(err)
	}
	lesson := &fstest.MapFile{Data: []byte("lesson")}
	written, kept, err := WriteCourse(dir, fstest.MapFS{"a.ipynb": lesson, "b.ipynb": lesson, "c.ipynb": lesson, "embed.go": lesson})
	if err != nil || !slices.Equal(written, []string{fresh}) || !slices.Equal(kept, []string{mine, link}) {
		t.Fatalf("wrote %v, kept %v, error %v", written, kept, err)
	}
	for path, want := range map[string]string{mine: "my work", fresh: "lesson", link: ""} {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q, want %q", path, got, want)
		}
	}
}

func TestInstallKeepsTheUsersVariables(t *testing.T) {
	data := DataDir(t.TempDir())
	old := []byte(`{"argv": ["/gone/loopbook"], "env": {"LOOPBOOK_MEMORY_LIMIT": "1GB"}}`)
	if err := writeFiles(data.specDir(), map[string][]byte{"kernel.json": old}); err != nil {
		t.Fatal(err)
	}
	dir, err := data.Install()
	if err != nil {
		t.Fatal(err)
	}
	spec, err := readKernelspec(dir)
	if err != nil || !sameFile(spec.Argv[0], os.Args[0]) || spec.Env["LOOPBOOK_MEMORY_LIMIT"] != "1GB" {
		t.Errorf("got %+v, %v", spec, err)
	}
}

package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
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

func TestTheLearnersCopyHasNotRun(t *testing.T) {
	const ran = `{"cells": [{"cell_type": "code", "source": "6*7", "execution_count": 1, "outputs": [{"text": "42"}]},
		{"cell_type": "markdown", "source": "<b>"}], "metadata": {"ratio": 1.0}}`
	written, _, err := WriteCourse(t.TempDir(), fstest.MapFS{"a.ipynb": {Data: []byte(ran)}})
	if err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(written[0])
	const want = `{"cells":[{"cell_type":"code","execution_count":null,"outputs":[],"source":"6*7"},` +
		`{"cell_type":"markdown","source":"<b>"}],"metadata":{"ratio":1.0}}`
	if strings.Join(strings.Fields(string(got)), "") != want {
		t.Errorf("got %s", got)
	}
}

func TestUserDirIsWhereJupyterLooks(t *testing.T) {
	for name, value := range map[string]string{
		"JUPYTER_DATA_DIR": "", "XDG_DATA_HOME": "", "HOME": "/home", "USERPROFILE": "/home", "APPDATA": "/roaming", "LOCALAPPDATA": "/local",
	} {
		t.Setenv(name, value)
	}
	for _, c := range []struct{ system, platformDirs, want string }{
		{"linux", "0", "/home/.local/share/jupyter"},
		{"linux", "1", "/home/.local/share/jupyter"},
		{"darwin", "Off", "/home/Library/Jupyter"},
		{"darwin", "1", "/home/Library/Application Support/Jupyter"},
		{"windows", "no", "/roaming/jupyter"},
		{"windows", "yes", "/local/Jupyter"},
	} {
		t.Setenv("JUPYTER_PLATFORM_DIRS", c.platformDirs)
		if got, err := userDirOn(c.system); err != nil || filepath.ToSlash(string(got)) != c.want {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}

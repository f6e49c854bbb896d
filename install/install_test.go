package install

import (
	"os"
	"path/filepath"
	"testing"
)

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

package pyenv

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestOnWindowsABatchFileGetsTheVersionRanges(t *testing.T) {
	bin, err := os.MkdirTemp("", "") // t.TempDir would fail the test under Wine 8, where RemoveAll does not work
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(bin)
	const conda = "@echo off\r\nmkdir %4\r\ncopy %9 %4\\wanted\r\n"
	if err := os.WriteFile(filepath.Join(bin, "conda.bat"), []byte(conda), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	env := Env{Dir: filepath.Join(bin, "R&D", "env"), Packages: []string{"lab>=4.2,<5"}, CondaOnly: []string{"extra"}}
	if err := env.Ensure(t.Context(), io.Discard); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(filepath.Join(env.Dir, "wanted")); string(got) != "lab>=4.2,<5\nextra\n" {
		t.Errorf("conda was asked for %q, %v", got, err)
	}
}

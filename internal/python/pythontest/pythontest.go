// Package pythontest finds a Python for tests, and skips them where there is none.
package pythontest

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/loopbook/loopbook/internal/python"
)

// prefer has cells use the Python of .tools/test, if that is installed and no other is chosen.
func prefer() {
	dir, _ := os.Getwd() // a test's is below the module's
	for ; os.Getenv(python.Variable) == "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if program, err := exec.LookPath(filepath.Join(dir, ".tools", "test", "bin", "python")); err == nil {
			_ = os.Setenv(python.Variable, program) // the name is valid
		}
	}
}

// Version returns that of the Python which cells use, or "" if there is none.
var Version = sync.OnceValue(func() string {
	prefer()
	version, _, _ := python.Probe()
	return version
})

// Need skips the test if there is no Python.
func Need(t testing.TB) {
	t.Helper()
	if Version() == "" {
		t.Skip("there is no Python")
	}
}

package export

import (
	"bytes"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/loopbook/loopbook/internal/shell"
	"github.com/loopbook/loopbook/kernel/modules"
)

// BuildOptions say how a module is compiled.
type BuildOptions struct {
	Test bool // its tests, in place of its main
	Race bool
	Cgo  bool // whatever the environment says
}

// A BuildError is what the go command said of a module that it could not build.
type BuildError struct{ Output string }

func (e *BuildError) Error() string { return e.Output }

// Build writes the module into dir, an empty folder, and returns the path of its program.
// Once stop is closed the error is shell.ErrStopped.
func (m *Module) Build(dir string, o BuildOptions, stop <-chan struct{}) (program string, err error) {
	if _, err := exec.LookPath("go"); err != nil {
		return "", modules.ErrNoGo
	}
	if err := m.Write(dir); err != nil {
		return "", err
	}
	program = filepath.Join(dir, "cell.exe")
	args := []string{"build"}
	if o.Test {
		args = []string{"test", "-c", "-vet=off"}
	}
	if o.Race {
		args = append(args, "-race")
	}
	// With -trimpath the build cache serves a copy in any folder. Most of a warm build is the link, which symbols slow.
	cmd := exec.Command("go", append(args, "-trimpath", "-ldflags=-s -w", "-mod=mod", "-buildvcs=false", "-o", program, m.Main)...)
	cmd.Dir = dir
	// A go command that is stopped leaves its work folder, so that goes in dir.
	cmd.Env = append(cmd.Environ(), "GO111MODULE=on", "GOWORK=off", "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH, "GOTMPDIR="+dir)
	if o.Cgo || o.Race && runtime.GOOS != "darwin" {
		cmd.Env = append(cmd.Env, "CGO_ENABLED=1")
	}
	var said bytes.Buffer
	err = shell.Run(cmd, shell.Streams{Stdout: io.Discard, Stderr: &said}, stop)
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		return "", &BuildError{m.explain(said.String())}
	}
	return program, err
}

// explain drops the go command's headings, and says what it needed a C compiler or the network for.
func (m *Module) explain(said string) (text string) {
	for line := range strings.Lines(said) {
		if !strings.HasPrefix(line, "# ") && !strings.HasPrefix(line, "go: downloading ") && !strings.HasPrefix(line, "FAIL") {
			text += line
		}
	}
	switch {
	case strings.Contains(said, "C compiler") && strings.Contains(said, "not found"):
		return "the race detector and cgo need a C compiler, such as gcc, on the PATH. The go command says:\n" + strings.TrimSpace(text)
	case m.Downloads && strings.Contains(said, "go: downloading ") && strings.Contains(text, filepath.FromSlash(copies+"loopbook")):
		first, _, _ := strings.Cut(text, "\n")
		return "packages durable and tutorial need SQLite and a few other modules, which the go command must download once. It says:\n" + first
	}
	return strings.TrimSpace(text)
}

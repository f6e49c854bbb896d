package pyenv

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/loopbook/loopbook/internal/progress"
)

const pollInterval = 500 * time.Millisecond

// An installer is a program that can build an environment. Its commands run in the folder above that.
type installer struct {
	name     string
	commands func(program string, e Env) [][]string
}

// installers returns those on PATH. The conda family comes first, because it
// brings its own Python.
func installers() []installer {
	return slices.DeleteFunc([]installer{
		{"micromamba", withConda}, {"mamba", withConda}, {"conda", withConda},
		{"uv", withUV},
		{"python3", withVenv}, {"python", withVenv}, {"py", withVenv},
	}, func(tool installer) bool {
		_, err := exec.LookPath(tool.name)
		return err != nil
	})
}

// Installer names the program that Ensure would try first, or returns "".
func Installer() string {
	if available := installers(); len(available) > 0 {
		return available[0].name
	}
	return ""
}

// withConda keeps version ranges and the user's path off the command line. On
// Windows conda is a batch file, in whose arguments <, > and & are the shell's.
func withConda(program string, e Env) [][]string {
	return [][]string{{
		program, "create", "--yes", "--prefix", "." + string(filepath.Separator) + filepath.Base(e.Dir),
		"--override-channels", "--channel", "conda-forge", "--file", filepath.Base(e.listPath()),
	}}
}

func withUV(program string, e Env) [][]string {
	return [][]string{
		{program, "venv", "--no-project", e.Dir},
		append([]string{program, "pip", "install", "--python", e.Dir}, e.Packages...),
	}
}

func withVenv(program string, e Env) [][]string {
	python := filepath.Join(e.BinDirs()[0], "python")
	return [][]string{
		{program, "-m", "venv", e.Dir},
		append([]string{python, "-m", "pip", "install", "--no-input"}, e.Packages...),
	}
}

// acquire waits for any other process that is creating the same environment.
func acquire(ctx context.Context, lock *flock.Flock, out io.Writer) error {
	if locked, err := lock.TryLock(); locked || err != nil {
		return err
	}
	fmt.Fprintln(out, "Waiting for another process that is creating the same environment.")
	_, err := lock.TryLockContext(ctx, pollInterval)
	return err
}

// A follower reads an installer's output. Its latest line is the progress, and
// its first line about an error is the cause of a failure: advice follows that.
type follower struct {
	status        *progress.Line
	latest, cause string
}

func (f *follower) Write(p []byte) (int, error) {
	for line := range strings.FieldsFuncSeq(string(p), func(r rune) bool { return r == '\r' || r == '\n' }) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		f.latest = line
		if f.cause == "" && (strings.Contains(line, "error ") || strings.Contains(strings.ToLower(line), "error:")) {
			f.cause = line
		}
	}
	f.status.Set(f.latest)
	return len(p), nil
}

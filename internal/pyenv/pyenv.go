// Package pyenv creates a private Python environment with whichever package
// manager the machine has.
package pyenv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/loopbook/loopbook/internal/progress"
)

// An Env describes an environment. Dir belongs to it alone: Ensure replaces it.
type Env struct {
	Dir       string
	Packages  []string // named as both conda-forge and PyPI name them
	CondaOnly []string // extras that PyPI lacks
}

// ErrNoInstaller means that the machine has nothing to create an environment with.
var ErrNoInstaller = errors.New("none of micromamba, mamba, conda, uv and python3 is on PATH")

// Ready reports whether the environment was completed, with these packages.
func (e Env) Ready() bool {
	recorded, err := os.ReadFile(e.stampPath())
	return err == nil && string(recorded) == e.stamp()
}

// The stamp is written last, so an interrupted creation is begun again. It
// holds the folder's path because an environment does not survive a move.
func (e Env) stampPath() string { return filepath.Join(e.Dir, "loopbook-ready") }
func (e Env) stamp() string {
	return strings.Join(slices.Concat([]string{e.Dir}, e.Packages, e.CondaOnly), "\n") + "\n"
}

// listPath is a file that names every package, one a line.
func (e Env) listPath() string { return e.Dir + ".txt" }

// BinDirs lists the folders that activating the environment puts on PATH.
func (e Env) BinDirs() []string {
	if runtime.GOOS == "windows" {
		return []string{filepath.Join(e.Dir, "Scripts"), e.Dir, filepath.Join(e.Dir, "Library", "bin")}
	}
	return []string{filepath.Join(e.Dir, "bin")}
}

// Ensure creates the environment unless it is ready. It tries each installer
// in turn, and tells out how that is going.
func (e Env) Ensure(ctx context.Context, out io.Writer) error {
	if e.Ready() {
		return nil
	}
	available := installers()
	if len(available) == 0 {
		return ErrNoInstaller
	}
	if err := os.MkdirAll(filepath.Dir(e.Dir), 0o755); err != nil {
		return err
	}
	lock := flock.New(e.Dir + ".lock")
	defer lock.Close()
	if err := acquire(ctx, lock, out); err != nil {
		return err
	}
	if e.Ready() {
		return nil
	}
	log, err := os.Create(e.Dir + ".log")
	if err != nil {
		return err
	}
	defer log.Close()
	if err := os.WriteFile(e.listPath(), []byte(strings.Join(slices.Concat(e.Packages, e.CondaOnly), "\n")+"\n"), 0o644); err != nil {
		return err
	}

	var tried []string
	for _, tool := range available {
		fmt.Fprintf(out, "Creating %s with %s. This happens once, and needs the network.\n", e.Dir, tool.name)
		err := e.create(ctx, tool, log, out)
		if err == nil {
			return os.WriteFile(e.stampPath(), []byte(e.stamp()), 0o644)
		}
		_ = os.RemoveAll(e.Dir) // only to free the space
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		fmt.Fprintf(out, "%s failed: %v\n", tool.name, err)
		tried = append(tried, tool.name)
	}
	return fmt.Errorf("tried %s (see %s)", strings.Join(tried, ", "), log.Name())
}

func (e Env) create(ctx context.Context, tool installer, log, out io.Writer) error {
	if err := os.RemoveAll(e.Dir); err != nil {
		return err
	}
	status := progress.Start(out, "starting "+tool.name)
	defer status.Stop()
	for _, argv := range tool.commands(tool.name, e) {
		fmt.Fprintln(log, "$", strings.Join(argv, " "))
		output := &follower{status: status}
		command := exec.CommandContext(ctx, argv[0], argv[1:]...)
		command.Dir = filepath.Dir(e.Dir)
		command.Stdout = io.MultiWriter(log, output)
		command.Stderr = command.Stdout
		command.WaitDelay = pollInterval
		if err := command.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
			return fmt.Errorf("%s (%w)", progress.Printable(cmp.Or(output.cause, output.latest)), err)
		}
	}
	return nil
}

//go:build unix

package pyenv

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// onlyOnPath replaces PATH with shell scripts, and returns an Env for them to
// create in $ENV_DIR, and a function that lists their calls.
func onlyOnPath(t *testing.T, scripts map[string]string) (Env, func() string) {
	bin := t.TempDir()
	env := Env{Dir: filepath.Join(t.TempDir(), "env"), Packages: []string{"lab>=4"}, CondaOnly: []string{"extra"}}
	record := filepath.Join(bin, "calls")
	for name, body := range scripts {
		script := "#!/bin/sh\necho \"${0##*/} $*\" >>'" + record + "'\n" + body + "\n"
		if err := os.WriteFile(filepath.Join(bin, name), []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("SYSTEM_PATH", os.Getenv("PATH"))
	t.Setenv("PATH", bin)
	t.Setenv("ENV_DIR", env.Dir)
	return env, func() string {
		calls, _ := os.ReadFile(record)
		return strings.ReplaceAll(string(calls), env.Dir, "DIR")
	}
}

const succeed = `PATH=$SYSTEM_PATH; mkdir -p "$ENV_DIR/bin"; cp "$0" "$ENV_DIR/bin/python.new"; mv "$ENV_DIR/bin/python.new" "$ENV_DIR/bin/python"`

func TestEachInstallerIsCalledInItsOwnWay(t *testing.T) {
	for name, want := range map[string]string{
		"conda":   "conda create --yes --prefix ./env --override-channels --channel conda-forge --file env.txt\n",
		"uv":      "uv venv --no-project DIR\nuv pip install --python DIR lab>=4\n",
		"python3": "python3 -m venv DIR\npython -m pip install --no-input lab>=4\n",
	} {
		t.Run(name, func(t *testing.T) {
			env, calls := onlyOnPath(t, map[string]string{name: succeed})
			if err := env.Ensure(t.Context(), io.Discard); err != nil || !env.Ready() {
				t.Fatalf("Ensure: %v; ready: %v", err, env.Ready())
			}
			if got := calls(); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestAFailingInstallerGivesWayToTheNext(t *testing.T) {
	env, _ := onlyOnPath(t, map[string]string{
		"micromamba": `PATH=$SYSTEM_PATH; mkdir -p "$ENV_DIR/half"; echo error: no route >&2; echo please report this; exit 1`,
		"uv":         succeed,
	})
	var said strings.Builder
	if err := env.Ensure(t.Context(), &said); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(said.String(), "micromamba failed: error: no route") {
		t.Errorf("the cause is not in %q", said.String())
	}
	if _, err := os.Stat(filepath.Join(env.Dir, "half")); err == nil {
		t.Error("the failed attempt's files are still there")
	}
}

func TestWhenAllFailTheErrorNamesThemAndTheLog(t *testing.T) {
	env, _ := onlyOnPath(t, map[string]string{"conda": "exit 1", "uv": "exit 1"})
	err := env.Ensure(t.Context(), io.Discard)
	if want := "tried conda, uv (see " + env.Dir + ".log)"; err == nil || err.Error() != want || env.Ready() {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestNoInstaller(t *testing.T) {
	env, _ := onlyOnPath(t, nil)
	if err := env.Ensure(t.Context(), io.Discard); !errors.Is(err, ErrNoInstaller) {
		t.Errorf("got %v", err)
	}
}

func TestItIsCreatedOnceForEachListOfPackages(t *testing.T) {
	env, calls := onlyOnPath(t, map[string]string{"conda": succeed})
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			if err := env.Ensure(t.Context(), io.Discard); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	if got := strings.Count(calls(), "\n"); got != 1 {
		t.Errorf("it was created %d times", got)
	}
	if env.Packages = []string{"lab>=5"}; env.Ready() {
		t.Error("it is ready with packages that were never installed")
	}
}

func TestAnInterruptedCreationTriesNoOtherInstaller(t *testing.T) {
	env, calls := onlyOnPath(t, map[string]string{"conda": "exit 1", "uv": succeed})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := env.Ensure(ctx, io.Discard); !errors.Is(err, context.Canceled) || env.Ready() || calls() != "" {
		t.Errorf("got %v after the calls %q", err, calls())
	}
}

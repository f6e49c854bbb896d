package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/pyenv"
)

// probeLimit bounds a question to Jupyter. A cold Python on a slow disk needs seconds.
const probeLimit = time.Minute

// A jupyter is a working `jupyter` command that has JupyterLab.
type jupyter struct {
	program string
	binDirs []string // put before PATH, for the private one
	version string   // of JupyterLab
}

// privateEnv describes the Jupyter that we create for a user who has none.
func privateEnv() (pyenv.Env, error) {
	cache, err := CacheDir()
	return pyenv.Env{
		Dir:      filepath.Join(cache, "jupyter"),
		Packages: []string{"jupyterlab>=4.2,<5", "jupyterlab_rise>=0.43,<0.44"},
	}, err
}

// CacheDir is the folder in which Loopbook keeps what is no part of a course.
func CacheDir() (string, error) {
	if dir := os.Getenv("LOOPBOOK_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("cannot find your cache folder: %w; set LOOPBOOK_CACHE", err)
	}
	return filepath.Join(dir, "loopbook"), nil
}

// pathJupyter returns the Jupyter on PATH, or says why it will not do.
func pathJupyter(ctx context.Context) (*jupyter, error) {
	program, err := exec.LookPath("jupyter")
	if err != nil {
		return nil, errors.New("there is no jupyter on PATH")
	}
	return probe(ctx, &jupyter{program: program})
}

func privateJupyter(ctx context.Context, env pyenv.Env) (*jupyter, error) {
	return probe(ctx, &jupyter{program: filepath.Join(env.BinDirs()[0], "jupyter"), binDirs: env.BinDirs()})
}

func probe(ctx context.Context, j *jupyter) (*jupyter, error) {
	version, err := j.ask(ctx, "lab", "--version")
	if err != nil {
		return nil, fmt.Errorf("%s has no working JupyterLab", j.program)
	}
	j.version = strings.TrimSpace(string(version))
	return j, nil
}

// provideJupyter returns the Jupyter on PATH if it will do, or else the private
// one, which it creates if need be.
func provideJupyter(ctx context.Context, needSlides bool, out io.Writer) (*jupyter, error) {
	j, unfit := pathJupyter(ctx)
	if unfit == nil {
		if !needSlides || j.hasSlides(ctx) {
			return j, nil
		}
		unfit = fmt.Errorf("%s lacks jupyterlab_rise", j.program)
	}
	env, err := privateEnv()
	if err != nil {
		return nil, err
	}
	switch err := env.Ensure(ctx, out); {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, pyenv.ErrNoInstaller):
		return nil, fmt.Errorf("%w, and %w to create one with; install one of them, or use `loopbook run`, which needs no Jupyter", unfit, err)
	case err != nil:
		return nil, fmt.Errorf("%w, and creating one did not work: %w; check the network and try again, or install jupyterlab and jupyterlab_rise yourself", unfit, err)
	}
	if j, err = privateJupyter(ctx, env); err != nil {
		return nil, fmt.Errorf("%w; delete %s and try again", err, env.Dir)
	}
	// A shared, read-only environment keeps the defaults that it has.
	_ = writeLabDefaults(PrefixDir(env.Dir))
	return j, nil
}

var riseEnabled = regexp.MustCompile(`jupyterlab-rise .*enabled`)

func (j *jupyter) hasSlides(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	listing, _ := j.command(ctx, "labextension", "list").CombinedOutput() // it lists on stderr
	return riseEnabled.Match(listing)
}

// ask runs a short subcommand and returns its standard output.
func (j *jupyter) ask(ctx context.Context, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	return j.command(ctx, args...).Output()
}

func (j *jupyter) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, j.program, args...)
	path := strings.Join(append(slices.Clone(j.binDirs), os.Getenv("PATH")), string(os.PathListSeparator))
	command.Env = append(os.Environ(), "PATH="+path)
	return command
}

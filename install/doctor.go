package install

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"runtime"

	"github.com/loopbook/loopbook/internal/pyenv"
	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// A Health is how one part of the set-up stands.
type Health string

// Only Broken needs mending: what is Missing is set up on first use.
const (
	Working Health = "ok"
	Missing Health = "missing"
	Broken  Health = "broken"
)

// A Finding is the result of one of Diagnose's checks.
type Finding struct {
	Part   string
	Health Health
	Detail string
	Mend   string // empty if Health is Working
}

// Diagnose checks Go's runtime, the kernel, Jupyter, the slides, the kernelspec and Python in turn.
// It installs nothing.
func Diagnose(ctx context.Context) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		if !yield(checkRuntime()) || !yield(checkKernel(ctx)) {
			return
		}
		onPath, unfit := pathJupyter(ctx)
		private, privateFinding := checkPrivate(ctx)
		lab, labFinding := onPath, found("jupyter", onPath)
		if onPath == nil {
			lab, labFinding = private, privateFinding.instead("jupyter", unfit.Error())
		}
		if !yield(labFinding) {
			return
		}
		slidesFinding := privateFinding.instead("slides", "no Jupyter on PATH has jupyterlab_rise")
		if onPath != nil && onPath.hasSlides(ctx) {
			slidesFinding = found("slides", onPath)
		}
		if yield(slidesFinding) && yield(checkKernelspec(ctx, lab)) {
			yield(checkPython())
		}
	}
}

func checkRuntime() Finding {
	if err := machine.Check(); err != nil {
		return Finding{"runtime", Broken, err.Error(), "build Loopbook again with GOTOOLCHAIN=go1.27.3, and with GOEXPERIMENT and GOFLAGS empty"}
	}
	return Finding{Part: "runtime", Health: Working, Detail: runtime.Version() + " lays out its types as the kernel assumes"}
}

func found(part string, j *jupyter) Finding {
	if j == nil {
		return Finding{}
	}
	return Finding{Part: part, Health: Working, Detail: fmt.Sprintf("JupyterLab %s, %s", j.version, j.program)}
}

// instead restates a finding about the private Jupyter for a part that falls back on it.
func (f Finding) instead(part, reason string) Finding {
	f.Part = part
	if f.Health != Working {
		f.Detail = reason + ", and " + f.Detail
	}
	return f
}

func checkPrivate(ctx context.Context) (*jupyter, Finding) {
	env, err := privateEnv()
	switch {
	case err != nil:
		return nil, Finding{Health: Broken, Detail: "there is no cache folder for a private one", Mend: "set LOOPBOOK_CACHE to a folder"}
	case env.Ready():
		j, err := privateJupyter(ctx, env)
		if err != nil {
			return nil, Finding{Health: Broken, Detail: err.Error(), Mend: "delete " + env.Dir + ", then run `loopbook setup`"}
		}
		return j, found("", j)
	case pyenv.Installer() == "":
		return nil, Finding{
			Health: Missing, Detail: pyenv.ErrNoInstaller.Error() + " to create one with",
			Mend: "install one of them, then run `loopbook setup`; `loopbook run` and `grade` work without",
		}
	}
	return nil, Finding{
		Health: Missing, Detail: "the private one is yet to be created",
		Mend: "run `loopbook setup` while you have a network; it will use " + pyenv.Installer(),
	}
}

// checkKernelspec looks at the spec that j would use, or with no j at the user's.
func checkKernelspec(ctx context.Context, j *jupyter) Finding {
	const part, reinstall = "kernelspec", "run `loopbook install`"
	user, err := UserDir()
	if err != nil {
		return Finding{part, Broken, "there is no Jupyter data folder", "set JUPYTER_DATA_DIR to a folder"}
	}
	dir, mend := user.specDir(), reinstall
	seen, listErr := j.kernelspecDir(ctx)
	if seen != "" && !sameFile(seen, dir) {
		// It hides the user's, which is the one that `loopbook install` writes.
		dir, mend = seen, "delete "+seen+", then "+reinstall
	}
	if !exists(dir) {
		return Finding{part, Missing, "the kernel is not registered with Jupyter", reinstall + "; `loopbook lab` does it too"}
	}
	spec, err := readKernelspec(dir)
	if err != nil {
		return Finding{part, Broken, fmt.Sprintf("%s is damaged: %v", dir, err), mend}
	}
	program, err := exec.LookPath(spec.Argv[0])
	if err != nil {
		return Finding{part, Broken, fmt.Sprintf("%s starts %s, which is gone", dir, spec.Argv[0]), mend}
	}
	if self, _ := os.Executable(); !sameFile(program, self) {
		return Finding{part, Broken, fmt.Sprintf("%s starts another Loopbook, %s", dir, program), mend}
	}
	switch {
	case listErr != nil:
		return Finding{part, Broken, j.program + " cannot list its kernels", "run `" + j.program + " kernelspec list`, which says why"}
	case j != nil && seen == "":
		return Finding{part, Broken, fmt.Sprintf("%s does not list %s", j.program, dir),
			"set JUPYTER_DATA_DIR to what `" + j.program + " --data-dir` prints and " + reinstall +
				", or add " + KernelName + " to allowed_kernelspecs if Jupyter's configuration sets that"}
	}
	return Finding{Part: part, Health: Working, Detail: dir}
}

// kernelspecDir returns the folder of the Loopbook kernel that j would start, or "".
func (j *jupyter) kernelspecDir(ctx context.Context) (string, error) {
	if j == nil {
		return "", nil
	}
	var listing struct {
		Kernelspecs map[string]struct {
			Dir string `json:"resource_dir"`
		}
	}
	output, err := j.ask(ctx, "kernelspec", "list", "--json")
	if err == nil {
		err = json.Unmarshal(output, &listing)
	}
	return listing.Kernelspecs[KernelName].Dir, err
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

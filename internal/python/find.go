package python

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Variable is the environment variable that names the Python to use.
const Variable = "LOOPBOOK_PYTHON"

// A MissingError says that no Python could be started, and how to get one.
type MissingError struct{ Tried []error }

func (e *MissingError) Error() string { return e.Cause() + ". " + e.Advice() }

// Cause says what was found.
func (e *MissingError) Cause() string {
	text := "no Python 3.10 or later was found"
	for _, err := range e.Tried {
		text += fmt.Sprintf(" (%v)", err)
	}
	return text
}

// Advice says how to get a Python.
func (*MissingError) Advice() string {
	return "Install one from python.org or with your package manager, and put it on PATH or set " + Variable + " to its program"
}

// candidates lists the programs to try, the best first.
func candidates() (programs []string) {
	if chosen := os.Getenv(Variable); chosen != "" {
		return []string{chosen}
	}
	for _, name := range append(jupytersPythons(), "python3", "python", "py") {
		if program, err := exec.LookPath(name); err == nil && !slices.Contains(programs, program) {
			programs = append(programs, program)
		}
	}
	return programs
}

// jupytersPythons guesses from the server that started the kernel, and then from the jupyter on PATH.
func jupytersPythons() (programs []string) {
	if arguments, err := os.ReadFile("/proc/" + os.Getenv("JPY_PARENT_PID") + "/cmdline"); err == nil {
		if program, _, _ := strings.Cut(string(arguments), "\x00"); strings.HasPrefix(filepath.Base(program), "python") {
			programs = append(programs, program)
		}
	}
	if jupyter, err := exec.LookPath("jupyter"); err == nil {
		if target, err := filepath.EvalSymlinks(jupyter); err == nil {
			dir := filepath.Dir(target)
			// conda on Windows keeps Python above its scripts.
			programs = append(programs, filepath.Join(dir, "python3"), filepath.Join(dir, "python"), filepath.Join(dir, "..", "python.exe"))
		}
	}
	return programs
}

// Probe starts the Python that cells would use, and returns its version and program.
func Probe() (version, program string, err error) {
	p, err := startFirst(Console{})
	if err != nil {
		return "", "", err
	}
	p.kill()
	return p.version, p.program, nil
}

func startFirst(console Console) (*process, error) {
	missing := new(MissingError)
	for _, program := range candidates() {
		p, err := start(program, console)
		if err == nil {
			return p, nil
		}
		missing.Tried = append(missing.Tried, err)
	}
	return nil, missing
}

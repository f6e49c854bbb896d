// Package install connects Loopbook to Jupyter. It writes the kernelspec and
// the course, finds or creates a JupyterLab, launches it, and diagnoses the lot.
package install

import (
	_ "embed" // for the logo
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// KernelName is the name by which notebooks and Jupyter know the kernel.
const KernelName = "loopbook"

//go:embed logo.svg
var logo []byte

// A kernelspec is the kernel.json that tells Jupyter how to start a kernel.
type kernelspec struct {
	Argv          []string          `json:"argv"`
	DisplayName   string            `json:"display_name"`
	Language      string            `json:"language"`
	InterruptMode string            `json:"interrupt_mode"`
	Protocol      string            `json:"kernel_protocol_version"`
	Env           map[string]string `json:"env,omitempty"`
}

// A DataDir is a folder in which Jupyter looks for kernels.
type DataDir string

// UserDir returns the data folder that every Jupyter of this user reads.
func UserDir() (DataDir, error) { return userDirOn(runtime.GOOS) }

// userDirOn follows jupyter_core.paths.jupyter_data_dir.
func userDirOn(system string) (DataDir, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return DataDir(dir), nil
	}
	variable, underHome, name := "XDG_DATA_HOME", ".local/share", "jupyter"
	switch {
	case system == "windows" && usePlatformDirs():
		variable, underHome, name = "LOCALAPPDATA", "AppData/Local", "Jupyter"
	case system == "windows":
		variable, underHome = "APPDATA", "AppData/Roaming"
	case system == "darwin" && usePlatformDirs():
		underHome, name = "Library/Application Support", "Jupyter"
	case system == "darwin":
		variable, underHome, name = "", "Library", "Jupyter"
	}
	if dir := os.Getenv(variable); dir != "" {
		return DataDir(filepath.Join(dir, name)), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find your Jupyter folder: %w; set JUPYTER_DATA_DIR", err)
	}
	return DataDir(filepath.Join(home, underHome, name)), nil
}

func usePlatformDirs() bool {
	value, set := os.LookupEnv("JUPYTER_PLATFORM_DIRS")
	return set && !slices.Contains([]string{"no", "n", "false", "off", "0", "0.0"}, strings.ToLower(value))
}

// PrefixDir returns the data folder of the Python environment at prefix.
func PrefixDir(prefix string) DataDir {
	return DataDir(filepath.Join(prefix, "share", "jupyter"))
}

// SysPrefixDir returns the data folder of the active Python environment, or
// else of the environment that holds the jupyter on PATH.
func SysPrefixDir() (DataDir, error) {
	for _, name := range []string{"VIRTUAL_ENV", "CONDA_PREFIX"} {
		if prefix := os.Getenv(name); prefix != "" {
			return PrefixDir(prefix), nil
		}
	}
	jupyter, err := exec.LookPath("jupyter")
	if err == nil {
		jupyter, err = filepath.EvalSymlinks(jupyter)
	}
	if err == nil {
		// A version manager's shim has no environment above it.
		if dir := PrefixDir(filepath.Dir(filepath.Dir(jupyter))); exists(string(dir)) {
			return dir, nil
		}
	}
	return "", errors.New("no Python environment with Jupyter is active; activate one, or use --user or --prefix DIR")
}

func (d DataDir) specDir() string { return filepath.Join(string(d), "kernels", KernelName) }

// Install registers the running binary as the kernel, and returns the
// kernelspec's folder. Variables that the user added to the spec's env stay.
func (d DataDir) Install() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", err
	}
	dir := d.specDir()
	old, _ := readKernelspec(dir) // a missing or damaged spec is simply replaced
	spec, err := json.MarshalIndent(kernelspec{
		Argv:          []string{binary, "kernel", "-f", "{connection_file}"},
		DisplayName:   "Go (Loopbook)",
		Language:      "go",
		InterruptMode: "message",
		Protocol:      "5.5",
		Env:           old.Env,
	}, "", "  ")
	if err != nil {
		return "", err
	}
	if err := writeFiles(dir, map[string][]byte{"kernel.json": append(spec, '\n'), "logo-svg.svg": logo}); err != nil {
		return "", fmt.Errorf("cannot install the kernel: %w; choose a folder that you may write to, with --user or --prefix DIR", err)
	}
	return dir, nil
}

// Uninstall removes the kernelspec. It returns its folder, and whether it was there.
func (d DataDir) Uninstall() (dir string, found bool, err error) {
	dir = d.specDir()
	if !exists(dir) {
		return dir, false, nil
	}
	return dir, true, os.RemoveAll(dir)
}

func readKernelspec(dir string) (kernelspec, error) {
	var spec kernelspec
	data, err := os.ReadFile(filepath.Join(dir, "kernel.json"))
	if err != nil {
		return spec, err
	}
	if err := json.Unmarshal(data, &spec); err != nil {
		return kernelspec{}, err
	}
	if len(spec.Argv) == 0 {
		return spec, errors.New("it names no program")
	}
	return spec, nil
}

// writeFiles writes files, named by slash-separated paths, under dir.
func writeFiles(dir string, files map[string][]byte) error {
	for name, data := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

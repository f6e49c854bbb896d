//go:build unix

package install

import (
	"os/exec"
	"syscall"
)

// stopKeys end the server: after the first it asks whether to stop.
const stopKeys = "Ctrl+C twice"

// become replaces this process, so that signals and the terminal reach Jupyter directly.
func become(command *exec.Cmd) error {
	return syscall.Exec(command.Path, command.Args, command.Environ())
}

//go:build unix

package install

import (
	"os/exec"
	"syscall"
)

// become replaces this process, so that signals and the terminal reach Jupyter directly.
func become(command *exec.Cmd) error {
	return syscall.Exec(command.Path, command.Args, command.Environ())
}

package install

import (
	"os"
	"os/exec"
)

// become lends the console to command until it ends.
func become(command *exec.Cmd) error {
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command.Run()
}

package install

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"

	"golang.org/x/sys/windows"
)

// stopKeys end the server, which on Windows asks no question.
const stopKeys = "Ctrl+C"

// become lends the console to command until it ends. Ctrl+C reaches both
// processes, and is the usual way to end a server: it is no failure, and does
// not end this process while the server is still closing its kernels.
func become(command *exec.Cmd) error {
	pressed := make(chan os.Signal, 1)
	signal.Notify(pressed, os.Interrupt)
	defer signal.Stop(pressed)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := command.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok &&
		(len(pressed) > 0 || windows.NTStatus(exit.ExitCode()) == windows.STATUS_CONTROL_C_EXIT) {
		return nil
	}
	return err
}

//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"
)

// Inherit lets cmd inherit the two pipes, and returns their numbers there. It sets cmd.SysProcAttr.
func Inherit(cmd *exec.Cmd, in, out *os.File) (inNumber, outNumber uintptr, err error) {
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{in, out}, &syscall.SysProcAttr{}
	dieWithParent(cmd.SysProcAttr)
	return 3, 4, nil
}

// Killer returns a function that ends p and, if p leads a process group, the programs that it starts.
func Killer(p *os.Process) (kill func(), err error) {
	return func() { _, _ = syscall.Kill(-p.Pid, syscall.SIGKILL), p.Kill() }, nil
}

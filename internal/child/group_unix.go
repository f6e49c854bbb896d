//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// A Group is a child and the programs that it starts.
type Group struct{ guard *exec.Cmd }

// NewGroup has cmd, which [Inherit] has prepared, start in a group that ends with this process, even
// if that is killed. Its leader is a shell, which waits for a pipe to close and then kills the group.
func NewGroup(cmd *exec.Cmd) (Group, error) {
	guard := exec.Command("/bin/sh", "-c", "trap '' INT; read never; kill -KILL 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	_, err := guard.StdinPipe() // open until guard.Wait
	if err == nil {
		err = guard.Start()
	}
	if err != nil {
		return Group{}, err
	}
	cmd.SysProcAttr.Setpgid, cmd.SysProcAttr.Pgid = true, guard.Process.Pid
	return Group{guard}, nil
}

// Interrupt does what Ctrl-C does in a terminal.
func (g Group) Interrupt() error { return syscall.Kill(-g.guard.Process.Pid, syscall.SIGINT) }

// End kills what is left of the group. The zero Group has nothing.
func (g Group) End() {
	if g.guard == nil {
		return
	}
	_ = syscall.Kill(-g.guard.Process.Pid, syscall.SIGKILL)
	_ = g.guard.Wait() // it was killed
}

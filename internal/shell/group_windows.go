package shell

import (
	"cmp"
	"os"
	"os/exec"
	"syscall"

	"github.com/loopbook/loopbook/internal/child"
)

// Line returns the command that runs a line in the system's shell.
func Line(line string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`} // it has its own rules for quotes
	return cmd
}

// start puts cmd in a job. Unless it is stopped, the job lasts as long as this process.
func start(cmd *exec.Cmd, drained <-chan struct{}) (*group, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	kill, err := child.Killer(cmd.Process)
	if err != nil {
		_, _ = cmd.Process.Kill(), cmd.Wait()
		return nil, err
	}
	return &group{interrupt: func() {}, kill: kill, release: func() {}, gone: drained}, nil
}

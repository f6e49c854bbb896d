//go:build unix

package shell

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"github.com/loopbook/loopbook/internal/child"
)

// Line returns the command that runs a line in the system's shell: bash, as in gonb, or else sh.
func Line(line string) *exec.Cmd {
	if bash, err := exec.LookPath("bash"); err == nil {
		return exec.Command(bash, "-c", line)
	}
	return exec.Command("/bin/sh", "-c", line)
}

// start puts cmd in a group that ends with its last member, or else with this process.
func start(cmd *exec.Cmd, drained <-chan struct{}) (*group, error) {
	// Every member inherits this pipe, also one whose output goes elsewhere, so it closes with the last.
	members, inherited, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer inherited.Close()
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{inherited}, &syscall.SysProcAttr{}
	guarded, err := child.NewGroup(cmd)
	if err != nil {
		return nil, errors.Join(err, members.Close())
	}
	end, gone, released := sync.OnceFunc(guarded.End), make(chan struct{}), make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, members)
		_ = members.Close()
		close(gone)
		<-drained
		<-released
		end()
	}()
	if err := cmd.Start(); err != nil {
		close(released)
		return nil, err
	}
	return &group{func() { _ = guarded.Interrupt() }, end, func() { close(released) }, gone}, nil
}

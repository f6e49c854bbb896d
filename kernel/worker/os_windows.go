package worker

import (
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/loopbook/loopbook/internal/child"
)

// prepare lets cmd inherit the two pipes, and returns their handles there.
func prepare(cmd *exec.Cmd, in, out *os.File) (inHandle, outHandle uintptr, err error) {
	return child.Inherit(cmd, in, out)
}

func inheritedPipes(in, out uintptr) (requests, replies *os.File) {
	syscall.CloseOnExec(syscall.Handle(in))
	syscall.CloseOnExec(syscall.Handle(out))
	return os.NewFile(in, "requests"), os.NewFile(out, "replies")
}

func (r *rawStream) pump() {
	for {
		n, err := r.pipe.Read(r.buffer[:])
		if err != nil {
			return
		}
		r.deliver(string(r.buffer[:n]))
	}
}

// catchUp cannot look into a pipe that pump is reading, so here raw output may
// arrive a moment after what followed it.
func (r *rawStream) catchUp() {}

// finish waits for the last words of a process that has ended. A program that
// it started may still hold the pipe open.
func (r *rawStream) finish() {
	select {
	case <-r.ended:
	case <-time.After(250 * time.Millisecond):
	}
}

//go:build unix

package worker

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"github.com/loopbook/loopbook/internal/child"
)

// prepare lets cmd inherit the two pipes, and returns their numbers there.
func prepare(cmd *exec.Cmd, in, out *os.File) (inNumber, outNumber uintptr, err error) {
	inNumber, outNumber, err = child.Inherit(cmd, in, out)
	// Jupyter sends SIGINT to the kernel's whole group, and one Stop must count once.
	cmd.SysProcAttr.Setpgid = true
	return inNumber, outNumber, err
}

func inheritedPipes(in, out uintptr) (requests, replies *os.File) {
	syscall.CloseOnExec(int(in))
	syscall.CloseOnExec(int(out))
	_ = syscall.SetNonblock(int(in), true) // only saves a thread switch a request
	return os.NewFile(in, "requests"), os.NewFile(out, "replies")
}

func (r *rawStream) pump() {
	if conn, err := r.pipe.SyscallConn(); err == nil {
		_ = conn.Read(r.readAvailable) // ends with the pipe
	}
}

// catchUp delivers what is in the pipe now.
func (r *rawStream) catchUp() {
	if conn, err := r.pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { r.read(fd, 2) }) // a pipe holds at most 64 KiB
	}
}

// finish delivers the last words of a process that has ended.
func (r *rawStream) finish() { r.catchUp() }

func (r *rawStream) readAvailable(fd uintptr) (ended bool) {
	for {
		if empty, ended := r.read(fd, 1); empty {
			return ended
		}
	}
}

// read reads without waiting, up to the given number of times.
func (r *rawStream) read(fd uintptr, times int) (empty, ended bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for range times {
		n, err := syscall.Read(int(fd), r.buffer[:])
		if n > 0 {
			r.deliver(string(r.buffer[:n]))
		} else if !errors.Is(err, syscall.EINTR) {
			return true, !errors.Is(err, syscall.EAGAIN)
		}
	}
	return false, false
}

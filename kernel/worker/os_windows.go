package worker

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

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

// group returns a function that ends p and the programs that its cells started.
// They are in a job, which Windows also ends if this process dies.
func group(p *os.Process) (kill func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	var pin runtime.Pinner // the call takes the address as a number
	defer pin.Unpin()
	pin.Pin(&limits)
	_, limitErr := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	handleErr := p.WithHandle(func(process uintptr) { err = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	if err := errors.Join(limitErr, handleErr, err); err != nil {
		_ = windows.CloseHandle(job)
		return nil, err
	}
	return func() {
		_ = windows.TerminateJobObject(job, 1) // closing alone would give the status 0
		_ = windows.CloseHandle(job)
	}, nil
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

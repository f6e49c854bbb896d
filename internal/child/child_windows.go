package child

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Inherit lets cmd inherit the two pipes, and returns their handles there. It sets cmd.SysProcAttr.
func Inherit(cmd *exec.Cmd, in, out *os.File) (inHandle, outHandle uintptr, err error) {
	handles := []syscall.Handle{syscall.Handle(in.Fd()), syscall.Handle(out.Fd())}
	for _, h := range handles {
		if err := syscall.SetHandleInformation(h, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return 0, 0, err
		}
	}
	// In a group of its own the child does not get the console's Ctrl-C.
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return uintptr(handles[0]), uintptr(handles[1]), nil
}

// Killer returns a function that ends p and the programs that it starts.
// They are in a job, which Windows also ends if this process dies.
func Killer(p *os.Process) (kill func(), err error) {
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

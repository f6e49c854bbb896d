package child

import (
	"os"
	"os/exec"
	"syscall"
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

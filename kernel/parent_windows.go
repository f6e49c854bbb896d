package kernel

import (
	"strconv"
	"syscall"
)

// watchParent calls gone once Jupyter has ended. On Windows it passes a handle to itself.
func watchParent(handle string, gone func()) {
	h, err := strconv.ParseUint(handle, 10, 64)
	if err != nil {
		return
	}
	if event, err := syscall.WaitForSingleObject(syscall.Handle(h), syscall.INFINITE); err == nil && event == syscall.WAIT_OBJECT_0 {
		gone()
	}
}

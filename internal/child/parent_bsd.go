//go:build unix && !linux

package child

import "syscall"

// dieWithParent has no help from the system here: the worker exits when its pipe closes.
func dieWithParent(*syscall.SysProcAttr) {}

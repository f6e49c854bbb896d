package child

import "syscall"

// dieWithParent also ends a child that is too busy to see its pipe close.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

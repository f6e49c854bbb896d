//go:build unix

package kernel

import (
	"os"
	"time"
)

// watchParent calls gone once this process has been orphaned. It does not use the
// pid that Jupyter names, which may be from outside a container.
func watchParent(_ string, gone func()) {
	for parent := os.Getppid(); os.Getppid() == parent; {
		time.Sleep(2 * time.Second)
	}
	gone()
}

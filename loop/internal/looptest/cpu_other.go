//go:build !unix

package looptest

import "time"

var started = time.Now()

// cpuTime makes do with the clock: Windows counts CPU time in steps of 16 ms.
func cpuTime() time.Duration { return time.Since(started) }

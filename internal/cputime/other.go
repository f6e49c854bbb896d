//go:build !unix

package cputime

import "time"

var started = time.Now()

// Used makes do with the clock: Windows counts CPU time in steps of 16 ms.
func Used() time.Duration { return time.Since(started) }

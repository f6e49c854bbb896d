package loop

import "github.com/loopbook/loopbook/internal/host"

// A Host is a program that runs other people's coroutines, such as a notebook
// kernel. It supplies what an interpreter knows and the Go runtime does not.
// An ordinary program needs none.
//
// Each method speaks for the calling goroutine, and for those that it starts.
type Host = host.Host

// A Position is a line of the user's code.
type Position = host.Position

// SetHost installs h, or with nil removes it. Call it before any loop runs. In a
// notebook it only warns: the kernel is the host, and cannot be replaced.
func SetHost(h Host) {
	if !host.Install(h) {
		host.Warnings.Warn("loop.SetHost does nothing in a notebook: the kernel is the host")
	}
}

// CurrentHost returns the host, or nil if there is none.
func CurrentHost() Host { return host.Current() }

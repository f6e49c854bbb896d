//go:build amd64 || arm64

// Package goroutine tells goroutines apart, as an event loop must to know a call
// by one of its own tasks from one that arrives from outside.
package goroutine

// ID identifies the calling goroutine among those that are alive. It is never
// zero. It reads one register; parsing runtime.Stack, the portable way, would
// cost as much as twenty task switches.
func ID() uintptr

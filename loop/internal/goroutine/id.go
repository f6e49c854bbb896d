//go:build amd64 || arm64

// Package goroutine tells goroutines apart, so that an event loop knows a call
// from one of its own tasks from a call that arrives from outside.
package goroutine

// ID identifies the calling goroutine among those that are alive. It is never
// zero. It reads one register; parsing runtime.Stack, the portable way, would
// cost as much as twenty task switches.
func ID() uintptr

package machine

import (
	_ "runtime/pprof" // for the linknames
	_ "unsafe"
)

// ProfileLabels are a goroutine's labels as package pprof stores them. The runtime
// hands the pointer on to every goroutine and coroutine that it starts, and reads
// nothing past List, so this may be the first field of a larger struct.
type ProfileLabels struct{ List []ProfileLabel }

// A ProfileLabel is one of a goroutine's labels.
type ProfileLabel struct{ Key, Value string }

// GoroutineLabels returns the calling goroutine's labels, or nil.
//
//go:linkname GoroutineLabels runtime/pprof.runtime_getProfLabel
func GoroutineLabels() *ProfileLabels

// SetGoroutineLabels replaces the calling goroutine's labels.
//
//go:linkname SetGoroutineLabels runtime/pprof.runtime_setProfLabel
func SetGoroutineLabels(*ProfileLabels)

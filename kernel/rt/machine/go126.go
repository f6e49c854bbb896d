//go:build !go1.27

package machine

// A groupLayout says where a map keeps its keys and elements.
//
//nolint:unused // the runtime reads it
type groupLayout struct{ groupSize, slotSize, elemOffset uintptr }

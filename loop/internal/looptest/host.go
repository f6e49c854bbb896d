package looptest

import (
	"io"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/loopbook/loopbook/loop"
)

// A Host stands in for a notebook kernel.
type Host struct {
	loop.Host // what no loop calls

	mu       sync.Mutex
	stop     chan struct{}
	adopted  []any
	warnings []string
}

// NewHost installs a host for the length of the test.
func NewHost(t testing.TB) *Host {
	h := &Host{stop: make(chan struct{})}
	loop.SetHost(h)
	t.Cleanup(func() { loop.SetHost(nil) })
	return h
}

// Cell runs f as a kernel runs a cell, under a new owner, and reports whether it returned.
func (h *Host) Cell(f func()) (returned bool) {
	h.mu.Lock()
	h.stop = make(chan struct{})
	h.mu.Unlock()
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
		returned = true
	}()
	<-done
	return returned
}

// PressStop stops the cell that is running.
func (h *Host) PressStop() { close(h.button()) }

// Warnings returns what Warn and Unhandled were told.
func (h *Host) Warnings() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.warnings)
}

// Adopted reports whether a coroutine has adopted the current owner.
func (h *Host) Adopted() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Contains(h.adopted, any(h.stop))
}

func (h *Host) button() chan struct{} {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.stop
}

// Stopped implements loop.Host.
func (h *Host) Stopped() <-chan struct{} { return h.button() }

// Exit implements loop.Host.
func (*Host) Exit() { runtime.Goexit() }

// Owner implements loop.Host.
func (h *Host) Owner() any { return h.button() }

// Adopt implements loop.Host.
func (h *Host) Adopt(owner any) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !slices.Contains(h.adopted, owner) {
		h.adopted = append(h.adopted, owner)
	}
}

// FuncName implements loop.Host.
func (*Host) FuncName(any) string { return "" }

// Caller implements loop.Host.
func (*Host) Caller() (loop.Position, bool) { return loop.Position{File: "In[1]", Line: 7}, true }

// Recovered implements loop.Host.
func (*Host) Recovered(value any) (raised any, traceback string) { return value, "In[1]:7" }

// Warn implements loop.Host.
func (h *Host) Warn(message string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.warnings = append(h.warnings, message)
}

// Unhandled implements loop.Host.
func (h *Host) Unhandled(message string, _ error) { h.Warn(message) }

// Tap implements loop.Host.
func (*Host) Tap(io.Writer, bool) (restore func()) { return func() {} }

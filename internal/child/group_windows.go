package child

import (
	"errors"
	"os/exec"
)

// A Group has nothing to do on Windows, where all that a worker starts is in its job, and ends with it.
type Group struct{}

// NewGroup leaves cmd as it is.
func NewGroup(*exec.Cmd) (Group, error) { return Group{}, nil }

// Interrupt fails, because Windows cannot send a signal.
func (Group) Interrupt() error { return errors.ErrUnsupported }

// End does nothing.
func (Group) End() {}

package fake

import (
	"io"
	"net"
)

// A Cue lets a test and a worker process wait for each other, with no clock.
type Cue struct{ net.Listener }

// NewCue returns a cue, which the caller must close.
func NewCue() Cue {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	return Cue{listener}
}

// String names the cue for AwaitCue.
func (c Cue) String() string { return c.Addr().String() }

// Give waits until a process awaits the cue, and lets it go on. It reports false once the cue is closed.
func (c Cue) Give() bool {
	waiter, err := c.Accept()
	return err == nil && waiter.Close() == nil
}

// AwaitCue returns when the named cue is given.
func AwaitCue(name string) {
	conn, err := net.Dial("tcp", name)
	if err != nil {
		panic(err)
	}
	defer conn.Close()
	_, _ = io.Copy(io.Discard, conn) // nothing comes but the end
}

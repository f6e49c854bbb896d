package wire

import (
	"cmp"
	"io"
	"log"
	"time"
)

// Limits are those that a test means a peer to pass. No test lasts as long as one left at zero.
type Limits struct{ Handshake, Stall, Stdin time.Duration }

func ListenWith(c Connection, l Limits) (*Server, error) {
	const never = time.Hour
	return listen(c, log.New(io.Discard, "", 0), patience{
		handshake: cmp.Or(l.Handshake, never), stall: cmp.Or(l.Stall, never), stdin: cmp.Or(l.Stdin, never), flush: time.Minute,
	})
}

// HasFullQueue reports whether WaitForSubscribers would wait.
func (s *Server) HasFullQueue() bool {
	for _, p := range s.sockets[IOPub].snapshot() {
		if !p.queue.waitUntil(fullQueue, 0, nil) {
			return true
		}
	}
	return false
}

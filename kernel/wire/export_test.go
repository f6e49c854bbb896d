package wire

import (
	"io"
	"log"
	"time"
)

// ListenImpatiently is Listen with a short wait for handshakes and stalled peers.
func ListenImpatiently(c Connection) (*Server, error) {
	p := defaultPatience
	p.handshake, p.stall, p.stdin = time.Second, time.Second, 100*time.Millisecond
	return listen(c, log.New(io.Discard, "", 0), p)
}

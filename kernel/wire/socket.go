package wire

import (
	"errors"
	"net"
	"slices"
	"sync"
	"time"
)

// A socket is a listener and the peers that have finished their handshake.
type socket struct {
	listener net.Listener

	mu     sync.Mutex
	peers  []*peer       // oldest first; replaced, never changed in place
	joined chan struct{} // closed and replaced when a peer joins
}

func newSocket(l net.Listener) *socket { return &socket{listener: l, joined: make(chan struct{})} }

// accept calls serve on a goroutine for each connection, until the listener closes.
func (s *socket) accept(serve func(net.Conn)) {
	for {
		conn, err := s.listener.Accept()
		switch {
		case err == nil:
			go serve(conn)
		case errors.Is(err, net.ErrClosed):
			return
		default:
			time.Sleep(50 * time.Millisecond) // out of file descriptors, until some peer leaves
		}
	}
}

func (s *socket) add(p *peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.peers = append(slices.Clip(s.peers), p)
	close(s.joined)
	s.joined = make(chan struct{})
}

func (s *socket) remove(p *peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.peers = slices.DeleteFunc(slices.Clone(s.peers), func(other *peer) bool { return other == p })
}

func (s *socket) snapshot() []*peer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.peers
}

// recipient returns the one connection that should hear an answer to request, or
// nil and a channel that is closed when it is worth asking again.
//
// Of connections with one identity the newest wins, because a client that has
// reconnected no longer listens on the old one. But one that spoke after the
// newest joined is evidently alive, and gets its own answer.
func (s *socket) recipient(request *Message) (*peer, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var newest *peer
	for _, p := range slices.Backward(s.peers) {
		if p.identity != request.from.identity {
			continue
		}
		if p == request.from || p.joined.After(request.Received) {
			return p, nil
		}
		if newest == nil {
			newest = p
		}
	}
	return newest, s.joined
}

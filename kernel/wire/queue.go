package wire

import (
	"io"
	"net"
	"sync"
	"time"
)

const (
	// Past fullQueue bytes, a publisher that can wait does so.
	fullQueue = 8 << 20
	// Past maxQueue bytes the peer is disconnected, whoever is sending.
	maxQueue = 96 << 20
	// writeChunk is how much a peer must take to show that it is not stalled.
	writeChunk = 64 << 10
)

// A queue holds the bytes that one peer has yet to take. Adding never blocks.
type queue struct {
	mu       sync.Mutex
	pending  []byte
	size     int           // pending, and what the writer has in hand
	progress chan struct{} // closed at the next write; nil if nobody waits
	ready    chan struct{}
	closed   chan struct{}
}

func newQueue() *queue {
	return &queue{ready: make(chan struct{}, 1), closed: make(chan struct{})}
}

// add reports false if the queue has overflowed.
func (q *queue) add(p []byte) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.size > maxQueue {
		return false
	}
	q.pending = append(q.pending, p...)
	q.size += len(p)
	select {
	case q.ready <- struct{}{}:
	default:
	}
	return true
}

// Write lets the handshake go straight to the queue.
func (q *queue) Write(p []byte) (int, error) {
	if !q.add(p) {
		return 0, net.ErrClosed
	}
	return len(p), nil
}

// writeTo sends what is added, until w fails or the queue is closed.
func (q *queue) writeTo(w io.Writer) {
	for {
		select {
		case <-q.ready:
		case <-q.closed:
			return
		}
		q.mu.Lock()
		batch := q.pending
		q.pending = nil
		q.mu.Unlock()
		for len(batch) > 0 {
			n, err := w.Write(batch[:min(len(batch), writeChunk)])
			if err != nil {
				return
			}
			batch = batch[n:]
			q.wrote(n)
		}
	}
}

func (q *queue) wrote(n int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.size -= n
	if q.progress != nil {
		close(q.progress)
		q.progress = nil
	}
}

// waitUntil waits until no more than size bytes are left, or cancel is closed.
// It reports false if the peer takes nothing for the length of patience.
func (q *queue) waitUntil(size int, patience time.Duration, cancel <-chan struct{}) bool {
	for {
		q.mu.Lock()
		if q.size <= size {
			q.mu.Unlock()
			return true
		}
		if q.progress == nil {
			q.progress = make(chan struct{})
		}
		progress := q.progress
		q.mu.Unlock()
		select {
		case <-progress:
		case <-q.closed:
			return true
		case <-cancel:
			return true
		case <-time.After(patience):
			return false
		}
	}
}

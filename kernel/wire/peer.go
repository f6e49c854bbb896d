package wire

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/google/uuid"
)

const maxTopics = 256

// A peer is one client's connection to one socket.
type peer struct {
	conn      net.Conn
	reader    frameReader
	queue     *queue
	closeOnce sync.Once

	// Set by open.
	identity string
	joined   time.Time

	mu      sync.Mutex
	zmq     *zmq4.Conn
	out     io.Writer // where zmq writes
	encoded bytes.Buffer
	topics  map[string]bool
}

func newPeer(conn net.Conn) *peer {
	p := &peer{conn: conn, queue: newQueue(), topics: map[string]bool{}}
	p.reader.in = bufio.NewReader(conn)
	go func() {
		p.queue.writeTo(conn)
		p.close()
	}()
	return p
}

// open performs the handshake.
func (p *peer) open(kind zmq4.SocketType, timeout time.Duration) (err error) {
	if err := p.conn.SetReadDeadline(time.Now().Add(timeout)); err != nil {
		return err
	}
	p.out = p.queue
	if p.zmq, err = handshake(p.conn, &p.reader, p, kind); err != nil {
		return err
	}
	p.out = &p.encoded
	p.joined = time.Now()
	if p.identity = p.zmq.Peer.Meta["Identity"]; p.identity == "" {
		p.identity = uuid.NewString()
	}
	return p.conn.SetReadDeadline(time.Time{})
}

// Write takes what zmq4 writes.
func (p *peer) Write(b []byte) (int, error) { return p.out.Write(b) }

func (p *peer) send(frames [][]byte) {
	p.enqueue(func() error { return p.zmq.SendMsg(zmq4.NewMsgFrom(frames...)) })
}

// pong answers a ZMTP PING, whose body is a two-byte lifetime and a context to echo.
func (p *peer) pong(ping []byte) {
	if len(ping) >= 2 {
		p.enqueue(func() error { return p.zmq.SendCmd(zmq4.CmdPong, ping[2:]) })
	}
}

// enqueue adds all that encode writes to the queue, in one piece.
func (p *peer) enqueue(encode func() error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if encode() != nil || !p.queue.add(p.encoded.Bytes()) {
		p.close()
	}
	if p.encoded.Reset(); p.encoded.Cap() > writeChunk {
		p.encoded = bytes.Buffer{}
	}
}

// setSubscribed reports whether the change was taken.
func (p *peer) setSubscribed(topic string, on bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !on {
		delete(p.topics, topic)
	} else if len(p.topics) < maxTopics {
		p.topics[topic] = true
	}
	return p.topics[topic] == on
}

func (p *peer) subscribed(topic string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for prefix := range p.topics {
		if strings.HasPrefix(topic, prefix) {
			return true
		}
	}
	return false
}

func (p *peer) close() {
	p.closeOnce.Do(func() {
		close(p.queue.closed)
		_ = p.conn.Close()
	})
}

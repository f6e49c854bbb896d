// Package jupyter is a lean Jupyter client, for tests and benchmarks. It reads
// only when asked to, on the caller's goroutine, and so adds little to a timing.
package jupyter

import (
	"bufio"
	"fmt"
	"net"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
	"github.com/google/uuid"

	"github.com/loopbook/loopbook/kernel/wire"
)

// Patience is how long any one step may take.
const Patience = time.Minute

// NewConnection picks free loopback ports and a key.
func NewConnection() (wire.Connection, error) {
	c := wire.Connection{Transport: "tcp", IP: "127.0.0.1", Key: uuid.NewString(), SignatureScheme: "hmac-sha256"}
	for _, port := range []*int{&c.ShellPort, &c.ControlPort, &c.IOPubPort, &c.StdinPort, &c.HeartbeatPort} {
		l, err := net.Listen("tcp", c.IP+":0")
		if err != nil {
			return c, err
		}
		defer l.Close()
		*port = l.Addr().(*net.TCPAddr).Port
	}
	return c, nil
}

// A Socket is a client's connection to one channel.
type Socket struct {
	Conn net.Conn
	ZMQ  *zmq4.Conn

	session *wire.Session
	out     *bufio.Writer
}

// bufferedConn spares zmq4 a system call for each part of each frame.
type bufferedConn struct {
	net.Conn
	*bufio.ReadWriter
}

func (c bufferedConn) Write(p []byte) (int, error) { return c.ReadWriter.Write(p) }

func (c bufferedConn) Read(p []byte) (int, error) {
	if err := c.Flush(); err != nil {
		return 0, err
	}
	return c.ReadWriter.Read(p)
}

// Dial connects to a channel, as soon as it listens. On IOPub it subscribes to everything.
func Dial(c wire.Connection, ch wire.Channel, identity string) (*Socket, error) {
	session, err := wire.NewSession(c)
	if err != nil {
		return nil, err
	}
	deadline := time.Now().Add(Patience)
	conn, err := net.Dial(c.Address(ch))
	for ; err != nil; conn, err = net.Dial(c.Address(ch)) {
		if time.Now().After(deadline) {
			return nil, err
		}
		time.Sleep(250 * time.Microsecond)
	}
	kind := zmq4.Dealer
	switch ch {
	case wire.IOPub:
		kind = zmq4.Sub
	case wire.Heartbeat:
		kind = zmq4.Req
	}
	s := &Socket{Conn: conn, session: session, out: bufio.NewWriter(conn)}
	buffered := bufferedConn{conn, bufio.NewReadWriter(bufio.NewReaderSize(conn, 64<<10), s.out)}
	_ = conn.SetDeadline(deadline)
	if s.ZMQ, err = zmq4.Open(buffered, null.Security(), kind, zmq4.SocketIdentity(identity), false, nil); err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("handshake on %s: %w", ch, err)
	}
	if ch == wire.IOPub {
		return s, s.SendFrames([]byte{1})
	}
	return s, s.out.Flush()
}

// SendFrames sends one multipart message as it is.
func (s *Socket) SendFrames(frames ...[]byte) error {
	_ = s.Conn.SetWriteDeadline(time.Now().Add(Patience))
	if err := s.ZMQ.SendMsg(zmq4.NewMsgFrom(frames...)); err != nil {
		return err
	}
	return s.out.Flush()
}

// Send sends a signed message, and returns its ID. The parent may be nil.
func (s *Socket) Send(msgType string, parent *wire.Message, content any) (id string, err error) {
	id, frames, err := s.session.Encode(msgType, parent, content)
	if err != nil {
		return "", err
	}
	return id, s.SendFrames(frames...)
}

// Receive waits for the next message, and verifies it.
func (s *Socket) Receive() (*wire.Message, error) {
	_ = s.Conn.SetDeadline(time.Now().Add(Patience))
	msg, err := s.ZMQ.RecvMsg()
	if err != nil {
		return nil, err
	}
	return s.session.Decode(msg.Frames)
}

// ReceiveChild waits for the next message whose parent is id, and skips others.
func (s *Socket) ReceiveChild(id string) (*wire.Message, error) {
	for {
		if m, err := s.Receive(); err != nil || m.ParentID == id {
			return m, err
		}
	}
}

// Request sends a request and waits for its reply.
func (s *Socket) Request(msgType string, content any) (*wire.Message, error) {
	id, err := s.Send(msgType, nil, content)
	if err != nil {
		return nil, err
	}
	return s.ReceiveChild(id)
}

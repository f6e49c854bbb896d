package wire

import (
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const greetingSize = 64

// A guardedConn is the connection as zmq4 sees it. It can read the greeting and
// one command of checked length, which is all of the handshake. What it writes
// goes to out.
type guardedConn struct {
	net.Conn
	reader      *frameReader
	out         io.Writer
	allowed     int
	commandSeen bool
}

func (g *guardedConn) Write(p []byte) (int, error) { return g.out.Write(p) }

func (g *guardedConn) Read(p []byte) (int, error) {
	if g.allowed == 0 {
		h, err := g.reader.peekHeader()
		if err != nil {
			return 0, err
		}
		if g.commandSeen || !h.command {
			return 0, errors.New("data came before the end of the handshake")
		}
		g.commandSeen, g.allowed = true, h.length+h.size
	}
	n, err := g.reader.in.Read(p[:min(len(p), g.allowed)])
	g.allowed -= n
	return n, err
}

func handshake(conn net.Conn, r *frameReader, out io.Writer, kind zmq4.SocketType) (_ *zmq4.Conn, err error) {
	defer func() {
		// zmq4 panics on metadata that is cut short, and on an unknown socket type.
		if v := recover(); v != nil {
			err = fmt.Errorf("malformed handshake: %v", v)
		}
	}()
	guarded := &guardedConn{Conn: conn, reader: r, out: out, allowed: greetingSize}
	return zmq4.Open(guarded, null.Security(), kind, nil, false, nil)
}

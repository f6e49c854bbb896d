package wire

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/go-zeromq/zmq4"
)

// How long we wait for a peer.
type patience struct {
	handshake time.Duration
	stall     time.Duration // for one with a full queue to take something
	stdin     time.Duration // for a client's stdin connection to appear
	flush     time.Duration // for all to take the last messages
}

var defaultPatience = patience{handshake: 10 * time.Second, stall: 3 * time.Second, stdin: 2 * time.Second, flush: time.Second}

// inboxSize is how many messages may wait on a channel before its senders do.
const inboxSize = 4096

// A Server is the five sockets of a kernel. Its methods are safe for concurrent
// use, and no peer can block any but those that say they wait.
type Server struct {
	session  *Session
	log      *log.Logger
	logged   atomic.Int64
	patience patience
	sockets  map[Channel]*socket
	inboxes  map[Channel]chan *Message
	closed   chan struct{}
}

// Listen opens the sockets that c names. Dropped messages and peers are logged.
func Listen(c Connection, logger *log.Logger) (*Server, error) {
	return listen(c, logger, defaultPatience)
}

func listen(c Connection, logger *log.Logger, patience patience) (*Server, error) {
	session, err := NewSession(c)
	if err != nil {
		return nil, err
	}
	s := &Server{
		session: session, log: logger, patience: patience, closed: make(chan struct{}),
		sockets: map[Channel]*socket{}, inboxes: map[Channel]chan *Message{},
	}
	for _, ch := range channels {
		l, err := c.listen(ch)
		if err != nil {
			s.Close()
			return nil, err
		}
		s.sockets[ch] = newSocket(l)
	}
	for _, ch := range []Channel{Shell, Control, Stdin} {
		s.inboxes[ch] = make(chan *Message, inboxSize)
	}
	for ch, sock := range s.sockets {
		go sock.accept(func(conn net.Conn) { s.serve(ch, conn) })
	}
	return s, nil
}

// logf falls silent in the end: a stranger must not be able to fill a disk, or a
// pipe that nobody reads.
func (s *Server) logf(format string, args ...any) {
	const maxLines = 100
	if n := s.logged.Add(1); n <= maxLines {
		s.log.Printf("%.200s", fmt.Sprintf(format, args...))
	} else if n == maxLines+1 {
		s.log.Print("further faults of clients will not be logged")
	}
}

// Inbox returns the messages that arrive on Shell, Control or Stdin.
func (s *Server) Inbox(ch Channel) <-chan *Message { return s.inboxes[ch] }

// Reply answers a request that arrived on ch. If its client has left, nobody hears.
func (s *Server) Reply(ch Channel, request *Message, msgType string, content any) {
	if p, _ := s.sockets[ch].recipient(request); p != nil {
		s.sendTo(p, request, msgType, content)
	}
}

// Ask sends a message on Stdin to the client that sent request, and returns its
// ID. It waits briefly for that client to connect, and reports false if it does not.
func (s *Server) Ask(request *Message, msgType string, content any, cancel <-chan struct{}) (id string, ok bool) {
	timeout := time.After(s.patience.stdin)
	for {
		p, joined := s.sockets[Stdin].recipient(request)
		if p != nil {
			return s.sendTo(p, request, msgType, content), true
		}
		select {
		case <-joined:
		case <-timeout:
			return "", false
		case <-cancel:
			return "", false
		}
	}
}

func (s *Server) sendTo(p *peer, parent *Message, msgType string, content any) (id string) {
	id, frames := s.encode(msgType, parent, content)
	if frames != nil {
		p.send(append(parent.route, frames...)) // route has no spare capacity, so this copies
	}
	return id
}

func (s *Server) encode(msgType string, parent *Message, content any) (id string, frames [][]byte) {
	id, frames, err := s.session.Encode(msgType, parent, content)
	if err != nil {
		s.logf("%v", err)
	}
	return id, frames
}

// Publish sends a message to each subscriber of IOPub, and returns its size.
func (s *Server) Publish(parent *Message, msgType string, content any) (size int) {
	_, frames := s.encode(msgType, parent, content)
	if frames == nil {
		return 0
	}
	topic := "kernel." + s.session.id + "." + msgType
	frames = append([][]byte{[]byte(topic)}, frames...)
	for _, p := range s.sockets[IOPub].snapshot() {
		if p.subscribed(topic) {
			p.send(frames)
		}
	}
	for _, frame := range frames {
		size += len(frame)
	}
	return size
}

// WaitForSubscribers is IOPub's backpressure: it waits until each subscriber has
// room for more, or cancel is closed. One that has stalled is disconnected.
func (s *Server) WaitForSubscribers(cancel <-chan struct{}) {
	for _, p := range s.sockets[IOPub].snapshot() {
		if !p.queue.waitUntil(fullQueue, s.patience.stall, cancel) {
			s.logf("disconnected an iopub client that has stopped reading")
			p.close()
		}
	}
}

// Close sends what is still queued, waiting a second at most, and closes the sockets.
func (s *Server) Close() {
	close(s.closed)
	timeUp := make(chan struct{})
	defer time.AfterFunc(s.patience.flush, func() { close(timeUp) }).Stop()
	var flushed sync.WaitGroup
	for _, sock := range s.sockets {
		_ = sock.listener.Close()
		for _, p := range sock.snapshot() {
			flushed.Go(func() {
				p.queue.waitUntil(0, s.patience.flush, timeUp)
				p.close()
			})
		}
	}
	flushed.Wait()
}

func (s *Server) serve(ch Channel, conn net.Conn) {
	p := newPeer(conn)
	defer p.close()
	p.reader.onCommand = func(name string, body []byte) { s.command(ch, p, name, body) }
	kind, receive := zmq4.Router, func(p *peer) error { return s.receiveMessage(ch, p) }
	switch ch {
	case IOPub:
		kind, receive = zmq4.XPub, s.receiveSubscription
	case Heartbeat:
		kind, receive = zmq4.Rep, echo
	}
	err := p.open(kind, s.patience.handshake)
	if err == nil {
		s.sockets[ch].add(p)
		defer s.sockets[ch].remove(p)
	}
	for err == nil {
		err = receive(p)
	}
	if _, left := errors.AsType[*net.OpError](err); !left && !errors.Is(err, io.EOF) {
		s.logf("disconnected a client from %s: %v", ch, err)
	}
}

func (s *Server) command(ch Channel, p *peer, name string, body []byte) {
	switch {
	case name == zmq4.CmdPing:
		p.pong(body)
	case ch == IOPub && (name == "SUBSCRIBE" || name == "CANCEL"):
		s.subscribe(p, body, name == "SUBSCRIBE")
	}
}

func (s *Server) receiveMessage(ch Channel, p *peer) error {
	m, err := p.reader.message(s.session)
	if _, dropped := errors.AsType[droppedError](err); dropped {
		s.logf("dropped a message on %s: %v", ch, err)
		return nil
	} else if err != nil {
		return err
	}
	m.from = p
	select {
	case s.inboxes[ch] <- m:
	case <-s.closed: // go on reading: Close ends the connection once it has flushed
	}
	return nil
}

func (s *Server) receiveSubscription(p *peer) error {
	frames, _, err := p.reader.frames(maxPlainSize)
	if err == nil && len(frames) == 1 && len(frames[0]) > 0 && frames[0][0] <= 1 {
		s.subscribe(p, frames[0][1:], frames[0][0] == 1)
	}
	return err
}

// subscribe welcomes a new subscriber, which then knows that it will miss nothing.
func (s *Server) subscribe(p *peer, topic []byte, on bool) {
	if !p.setSubscribed(string(topic), on) || !on || !utf8.Valid(topic) {
		return
	}
	_, frames := s.encode("iopub_welcome", nil, map[string]string{"subscription": string(topic)})
	p.send(append([][]byte{topic}, frames...))
}

func echo(p *peer) error {
	frames, _, err := p.reader.frames(maxPlainSize)
	if err == nil {
		p.send(frames)
	}
	return err
}

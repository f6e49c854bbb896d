package wire

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// MaxMessageSize is the most bytes that an incoming message may hold.
const MaxMessageSize = 32 << 20

const (
	maxFrames = 1024
	// maxPlainSize bounds all that is no Jupyter message: commands, heartbeats
	// and subscriptions.
	maxPlainSize = 64 << 10
	// maxSkippedSize is the longest frame that we read past in order to refuse it
	// politely. A peer that declares more is disconnected.
	maxSkippedSize = 1 << 30
)

// The flags of a ZMTP frame.
const (
	flagMore = 1 << iota
	flagLong
	flagCommand
)

var errTooLarge = fmt.Errorf("the message is larger than the limit of %d MiB", MaxMessageSize>>20)

type frameHeader struct {
	more, command bool
	length        int // of the header itself
	size          int // of the body
}

// A frameReader reads ZMTP frames. zmq4's own reader allocates whatever length a
// frame declares; this one allocates only for bytes that have arrived.
type frameReader struct {
	in        *bufio.Reader
	onCommand func(name string, body []byte)
}

func (r *frameReader) peekHeader() (frameHeader, error) {
	raw, err := r.in.Peek(2)
	if err != nil {
		return frameHeader{}, err
	}
	flags, size := raw[0], uint64(raw[1])
	h := frameHeader{more: flags&flagMore != 0, command: flags&flagCommand != 0, length: 2}
	if flags&flagLong != 0 {
		h.length = 9
		if raw, err = r.in.Peek(h.length); err != nil {
			return h, err
		}
		size = binary.BigEndian.Uint64(raw[1:])
	}
	if flags >= flagCommand<<1 || h.command && h.more {
		return h, fmt.Errorf("a frame has the invalid flags %#x", flags)
	}
	if size > maxSkippedSize || h.command && size > maxPlainSize {
		return h, fmt.Errorf("a frame declares %d bytes", size)
	}
	h.size = int(size)
	return h, nil
}

// next reads the header of the next data frame, and deals with commands before it.
func (r *frameReader) next() (frameHeader, error) {
	for {
		h, err := r.peekHeader()
		if err != nil {
			return h, err
		}
		_, _ = r.in.Discard(h.length) // it is in the buffer
		if !h.command {
			return h, nil
		}
		body, err := r.body(h)
		if err != nil {
			return h, err
		}
		if len(body) == 0 || int(body[0]) >= len(body) {
			return h, errors.New("a command's name is cut short")
		}
		end := 1 + int(body[0])
		r.onCommand(string(body[1:end]), body[end:])
	}
}

func (r *frameReader) body(h frameHeader) ([]byte, error) {
	if h.size <= maxPlainSize {
		body := make([]byte, h.size)
		_, err := io.ReadFull(r.in, body)
		return body, err
	}
	var body bytes.Buffer
	_, err := io.CopyN(&body, r.in, int64(h.size))
	return body.Bytes(), err
}

// frames reads one multipart message. If that would take more than limit bytes,
// it stops before the body of the frame that does not fit, and returns that
// frame's header with errTooLarge.
func (r *frameReader) frames(limit int) ([][]byte, frameHeader, error) {
	frames := make([][]byte, 0, 8)
	for len(frames) < maxFrames {
		h, err := r.next()
		if err != nil {
			return nil, h, err
		}
		if limit -= h.size; limit < 0 {
			return frames, h, errTooLarge
		}
		body, err := r.body(h)
		if err != nil {
			return nil, h, err
		}
		if frames = append(frames, body); !h.more {
			return frames, h, nil
		}
	}
	return nil, frameHeader{}, fmt.Errorf("a message has more than %d frames", maxFrames)
}

// skip copies the body of h to w, and discards the rest of its message.
func (r *frameReader) skip(h frameHeader, w io.Writer) error {
	for {
		_, err := io.CopyN(w, r.in, int64(h.size))
		if err != nil || !h.more {
			return err
		}
		if h, err = r.next(); err != nil {
			return err
		}
		w = io.Discard
	}
}

// A droppedError is a bad message on a connection that is still good.
type droppedError struct{ error }

// message reads one Jupyter message. Content past MaxMessageSize is verified as
// it streams by, so that its sender can be told why it is refused.
func (r *frameReader) message(s *Session) (m *Message, err error) {
	frames, excess, err := r.frames(MaxMessageSize)
	switch at := delimiterIndex(frames); {
	case err == nil:
		m, err = s.Decode(frames)
	case !errors.Is(err, errTooLarge):
		return nil, err
	case at < 0 || len(frames) < at+contentFrame:
		if err := r.skip(excess, io.Discard); err != nil {
			return nil, err
		}
	default:
		mac := s.digest(frames[at+headerFrame : min(len(frames), at+contentFrame+1)])
		var signed io.Writer = mac
		if len(frames) > at+contentFrame {
			signed = io.Discard // the excess is a buffer
		}
		if err := r.skip(excess, signed); err != nil {
			return nil, err
		}
		if m, err = s.decodeEnvelope(frames, at, mac); err == nil {
			m.Refusal = errTooLarge
		}
	}
	if err != nil {
		return nil, droppedError{err}
	}
	return m, nil
}

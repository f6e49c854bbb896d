// Package worker runs cells in a child process, and supervises it.
//
// Some mistakes end a Go process whatever it does: concurrent map writes,
// unlocking an unlocked mutex, running out of memory. The [Supervisor] outlives
// them. It reports the cause as the cell's failure, starts a new worker, and
// restores the declarations from a journal that the old one kept up to date.
//
// The two talk over a pair of pipes of their own. The worker's real stdout and
// stderr are read too, for what child processes and Go's runtime write there.
package worker

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/loopbook/loopbook/kernel/eval"
)

// A frame is a kind, the payload's length in four bytes, and the payload: raw
// bytes for the two streams, and otherwise JSON.
type kind byte

// From the supervisor, each with a request.
const (
	kindExecute kind = iota + 1
	kindComplete
	kindInspect
	kindIsComplete
	kindRestore
	kindInterrupt
	kindLine
	kindEndPython
)

// From the worker.
const (
	kindReply kind = iota + 16
	kindStdout
	kindStderr
	kindShow
	kindUpdate
	kindClear
	kindJournal
	kindPrompt
	kindPromptOver
)

const (
	frameHeaderSize = 5
	maxPayload      = 64 << 20
	streamChunk     = 32 << 10
)

var errPayloadTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", maxPayload>>20)

type request struct {
	ID      uint64       // for an interrupt, the cell's; for a line, the prompt's
	Text    string       `json:",omitempty"`
	Number  int          `json:",omitempty"` // a cell's number, or a cursor
	EOF     bool         `json:",omitempty"`
	Entries []eval.Entry `json:",omitempty"`
}

type reply struct {
	ID           uint64
	Value        map[string]any    `json:",omitempty"`
	Failure      *eval.Failure     `json:",omitempty"`
	Replacement  string            `json:",omitempty"`
	Completion   *eval.Completion  `json:",omitempty"`
	Completeness eval.Completeness `json:",omitempty"`
	Text         string            `json:",omitempty"`
	Found        bool              `json:",omitempty"`
	Lost         []string          `json:",omitempty"`
}

type displayed struct {
	ID     string
	Bundle map[string]any
}

// A sender writes whole frames, from any goroutine. It has no buffer, so what
// was sent survives the sender's crash.
type sender struct {
	mu    sync.Mutex
	pipe  io.Writer
	frame []byte
}

func (s *sender) send(k kind, v any) error {
	payload, err := json.Marshal(v)
	if err != nil {
		return err
	}
	if len(payload) > maxPayload {
		return errPayloadTooLarge
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.write(k, payload)
}

func (s *sender) write(k kind, payload []byte) error {
	frame := binary.BigEndian.AppendUint32(append(s.frame[:0], byte(k)), uint32(len(payload)))
	frame = append(frame, payload...)
	if len(payload) <= streamChunk {
		s.frame = frame
	}
	_, err := s.pipe.Write(frame)
	return err
}

// A streamWriter is a cell's stdout or stderr.
type streamWriter struct {
	sender *sender
	kind   kind
}

func (w streamWriter) Write(p []byte) (n int, err error) {
	w.sender.mu.Lock()
	defer w.sender.mu.Unlock()
	for n < len(p) {
		chunk := p[n:min(len(p), n+streamChunk)]
		if err := w.sender.write(w.kind, chunk); err != nil {
			return n, err
		}
		n += len(chunk)
	}
	return n, nil
}

func readFrame(r *bufio.Reader) (kind, []byte, error) {
	header, err := r.Peek(frameHeaderSize)
	if err != nil {
		return 0, nil, err
	}
	k, size := kind(header[0]), binary.BigEndian.Uint32(header[1:])
	if size > maxPayload {
		return 0, nil, errPayloadTooLarge
	}
	_, _ = r.Discard(frameHeaderSize) // it is in the buffer
	payload := make([]byte, size)
	_, err = io.ReadFull(r, payload)
	return k, payload, err
}

// decode keeps numbers as they were written: a float64 would round a large integer.
func decode[T any](payload []byte) (v T, err error) {
	dec := json.NewDecoder(bytes.NewReader(payload))
	dec.UseNumber()
	err = dec.Decode(&v)
	return v, err
}

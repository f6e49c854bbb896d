// Package stdout lets pictures and reports hear what a program prints, in order
// with what its event loop does.
package stdout

import (
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/loopbook/loopbook/internal/host"
)

// A Tap copies stdout to a writer. In a notebook the host does that as each line
// is written. A compiled program has no host, so os.Stdout is replaced by a
// temporary file, which Flush reads. A pipe would not do: its reader runs late,
// and could not tell which task had printed.
type Tap struct {
	restore func()

	mu       sync.Mutex
	to       io.Writer
	file     *os.File
	original *os.File
	offset   int64
	buffer   []byte
}

// Open starts copying to w. With mute, what is printed goes to w alone.
func Open(w io.Writer, mute bool) (*Tap, error) {
	if host.Present() {
		return &Tap{restore: host.Stdout.Tap(w, mute)}, nil
	}
	file, err := os.CreateTemp("", "loopbook-stdout-")
	if err != nil {
		return nil, fmt.Errorf("cannot capture what the program prints: %w", err)
	}
	t := &Tap{to: w, file: file, original: os.Stdout, buffer: make([]byte, 32<<10)}
	if !mute {
		t.to = io.MultiWriter(w, t.original)
	}
	os.Stdout = file
	return t, nil
}

// Flush delivers all that has been printed so far. Any goroutine may call it.
func (t *Tap) Flush() {
	if t.file == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for {
		n, err := t.file.ReadAt(t.buffer, t.offset)
		t.offset += int64(n)
		if n > 0 {
			_, _ = t.to.Write(t.buffer[:n]) // as fmt.Println's callers do, we go on without a stdout
		}
		if err != nil {
			return
		}
	}
}

// Close flushes, and gives stdout back.
func (t *Tap) Close() {
	if t.file == nil {
		t.restore()
		return
	}
	os.Stdout = t.original
	t.Flush()
	_ = t.file.Close()
	_ = os.Remove(t.file.Name())
}

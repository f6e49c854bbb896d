package rt

import (
	"errors"
	"io"
	"log"
	"os"
	"sync"
	"sync/atomic"

	"github.com/loopbook/loopbook/internal/host"
)

// A Console is the front end that cells print to and read from.
type Console struct {
	Stdout, Stderr io.Writer
	ReadLine       func(cancel <-chan struct{}) (string, error)
}

var (
	console atomic.Pointer[Console]
	// The process's own files. A cell may assign others to os.Stdout and the rest.
	stdin, stdout, stderr = os.Stdin, os.Stdout, os.Stderr

	installHost sync.Once
)

// Connect makes c the console of every cell in this process.
func Connect(c Console) {
	console.Store(&c)
	installHost.Do(func() {
		host.Seal(kernel{})
		host.Steps, host.Influences, host.Goroutines = kernel{}, kernel{}, router{}
	})
	log.SetOutput(Stderr())
	typed.discard()
}

// Stderr returns the stream for warnings.
func Stderr() io.Writer { return standardFile{stderr} }

// A standardFile is an *os.File whose traffic goes to the console if it is one
// of the process's three. A pipe behind each would lose the order between them.
type standardFile struct{ *os.File }

// StandIn returns what goes into an interface in place of f.
func StandIn(f *os.File) any {
	if f == stdin || f == stdout || f == stderr {
		return standardFile{f}
	}
	return f
}

// StoodFor undoes StandIn.
func StoodFor(value any) any {
	if f, ok := value.(standardFile); ok {
		return f.File
	}
	return value
}

func (f standardFile) Write(p []byte) (int, error) {
	if g := currentThread().scheduled(); g != nil {
		if f.File != stdout && f.File != stderr {
			g.UseFiles("os.File.Write")
		} else if !g.Print(p, f.File == stdout) {
			return len(p), nil
		}
	}
	switch f.File {
	case stdout:
		if currentThread().tap.hear(p) {
			return len(p), nil
		}
		return console.Load().Stdout.Write(p)
	case stderr:
		return console.Load().Stderr.Write(p)
	}
	return f.File.Write(p)
}

func (f standardFile) Read(p []byte) (int, error) {
	if f.File == stdin {
		return typed.read(p)
	}
	return f.File.Read(p)
}

func (f standardFile) WriteString(s string) (int, error) { return f.Write([]byte(s)) }

func (f standardFile) ReadFrom(r io.Reader) (int64, error) {
	return io.Copy(struct{ io.Writer }{f}, r)
}

func (f standardFile) WriteTo(w io.Writer) (int64, error) {
	return io.Copy(w, struct{ io.Reader }{f})
}

func (f standardFile) Close() error {
	if StandIn(f.File) != any(f.File) {
		return nil // later cells need it
	}
	return f.File.Close()
}

// typed holds the unread rest of the user's last line.
var typed keyboard

type keyboard struct {
	mu   sync.Mutex
	rest []byte
}

func (k *keyboard) read(p []byte) (int, error) {
	if n := k.take(p, ""); n > 0 || len(p) == 0 {
		return n, nil
	}
	t, readLine := currentThread(), console.Load().ReadLine
	if g := t.scheduled(); g != nil {
		if g.Uncontrolled("os.Stdin"); !g.Run().Echo { // nobody sees the prompt
			return 0, io.EOF
		}
	}
	if readLine == nil {
		return 0, io.EOF
	}
	line, err := readLine(t.scope.stopped)
	if t.scope.ending.Load() != nil {
		t.exit()
	}
	if errors.Is(err, io.EOF) {
		return 0, io.EOF
	} else if err != nil {
		return 0, err
	}
	return k.take(p, line+"\n"), nil
}

func (k *keyboard) take(p []byte, more string) int {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.rest = append(k.rest, more...)
	n := copy(p, k.rest)
	k.rest = k.rest[n:]
	return n
}

func (k *keyboard) discard() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.rest = nil
}

// DiscardInput drops what is left of a typed line, so that it cannot answer the
// next cell's prompt.
func DiscardInput() { typed.discard() }

// A tap copies a thread's stdout to a writer.
type tap struct {
	outer  *tap
	mute   bool
	mu     sync.Mutex
	writer io.Writer // nil once it is closed
}

// hear reports whether p must go no further.
func (t *tap) hear(p []byte) (muted bool) {
	for ; t != nil && !muted; t = t.outer {
		t.mu.Lock()
		w := t.writer
		t.mu.Unlock()
		if w != nil {
			_, _ = w.Write(p) // a listener's trouble is not the printer's
			muted = t.mute
		}
	}
	return muted
}

func (t *tap) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.writer = nil
}

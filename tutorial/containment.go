package tutorial

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/loopbook/loopbook/loop"
)

// maxPrinted is how many bytes of an answer's output are kept.
const maxPrinted = 1 << 20

// contain runs f for at most d, and says why it did not return. Only a host can
// stop f: in a plain program it is left running.
func contain(d time.Duration, f func()) error {
	if host := loop.CurrentHost(); host != nil {
		return host.Limit(d, f)
	}
	ended := make(chan error, 1)
	go func() {
		err := errors.New("its goroutine exited")
		defer func() {
			if value := recover(); value != nil {
				err = fmt.Errorf("panic: %v", value)
			}
			ended <- err
		}()
		f()
		err = nil
	}()
	select {
	case err := <-ended:
		return err
	case <-time.After(d):
		return context.DeadlineExceeded
	}
}

// overhear keeps stdout off the screen until restore is called. Until then,
// printed returns all that has been written to it.
func overhear() (printed func() string, restore func(), err error) {
	if host := loop.CurrentHost(); host != nil {
		kept := new(printedText)
		return kept.String, host.Tap(kept, true), nil
	}
	// A file, unlike a pipe, can be read back the moment it is written.
	file, err := os.CreateTemp("", "loopbook-check-")
	if err != nil {
		return nil, nil, err
	}
	stdout := os.Stdout
	os.Stdout = file
	printed = func() string {
		text, _ := io.ReadAll(io.NewSectionReader(file, 0, maxPrinted))
		return string(text)
	}
	return printed, func() {
		os.Stdout = stdout
		_ = file.Close()
		_ = os.Remove(file.Name())
	}, nil
}

// printedText keeps the first maxPrinted bytes that are written to it.
type printedText struct {
	mu   sync.Mutex
	text []byte
}

func (p *printedText) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = append(p.text, b[:min(len(b), maxPrinted-len(p.text))]...)
	return len(b), nil
}

func (p *printedText) String() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.text)
}

package worker

import (
	"os"
	"strings"
	"sync"
	"time"
)

// A rawStream reads the worker's real stdout or stderr.
type rawStream struct {
	pipe    *os.File
	deliver func(text string)
	ended   chan struct{}

	mu     sync.Mutex
	buffer [32 << 10]byte
}

func readRaw(pipe *os.File, deliver func(string)) *rawStream {
	r := &rawStream{pipe: pipe, deliver: deliver, ended: make(chan struct{})}
	go func() {
		defer close(r.ended)
		r.pump()
	}()
	return r
}

// crashOpenings are how Go's runtime begins its last words.
var crashOpenings = []string{
	"fatal error: ", "panic: ", "runtime: ", "unexpected fault address",
	"SIGSEGV: ", "SIGBUS: ", "SIGILL: ", "SIGABRT: ", "SIGQUIT: ",
}

const (
	maxHeld = 1 << 20
	// holdTime is how long a worker must be quiet and alive for held text to be a false alarm.
	holdTime = time.Second
)

// A crashFilter passes stderr on, but holds back what looks like the start of a
// crash. If the worker then dies, that text is the cause. If it lives, the text
// was some program's output, and is passed on late.
type crashFilter struct {
	deliver func(text string)

	mu    sync.Mutex
	held  strings.Builder
	timer *time.Timer
}

func (f *crashFilter) write(text string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.held.Len() > 0 {
		if f.held.Len() < maxHeld { // past that it is a dump of goroutines
			f.held.WriteString(text)
		}
		f.timer.Reset(holdTime)
		return
	}
	start := len(text)
	for _, opening := range crashOpenings {
		if i := strings.Index(text[:start], opening); i >= 0 {
			start = i
		}
	}
	if start > 0 {
		f.deliver(text[:start])
	}
	if start < len(text) {
		f.held.WriteString(text[start:])
		f.timer = time.AfterFunc(holdTime, f.release)
	}
}

func (f *crashFilter) release() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if text := f.takeLocked(); text != "" {
		f.deliver(text)
	}
}

func (f *crashFilter) take() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.takeLocked()
}

func (f *crashFilter) takeLocked() string {
	if f.timer != nil {
		f.timer.Stop()
	}
	defer f.held.Reset()
	return f.held.String()
}

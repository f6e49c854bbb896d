// Package progress shows that long work is going on.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/term"
)

// A Line is a status with the time spent so far. On a terminal it is redrawn
// in place; in a log it is repeated now and then.
type Line struct {
	out   io.Writer
	width int // of the terminal, or 0 for a log
	began time.Time

	mu     sync.Mutex
	status string
	timer  *time.Timer // nil once stopped
}

// Start shows status on out until Stop is called.
func Start(out io.Writer, status string) *Line {
	line := &Line{out: out, began: time.Now(), status: status}
	if file, ok := out.(*os.File); ok {
		line.width, _, _ = term.GetSize(int(file.Fd()))
	}
	line.mu.Lock()
	defer line.mu.Unlock()
	line.timer = time.AfterFunc(line.interval(), line.tick)
	return line
}

// Set changes the status.
func (l *Line) Set(status string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.status = status
}

// Println writes a line that stays, above the status.
func (l *Line) Println(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.erase()
	fmt.Fprintln(l.out, Printable(text))
}

// Stop removes the status.
func (l *Line) Stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.timer.Stop()
	l.timer = nil
	l.erase()
}

func (l *Line) interval() time.Duration {
	if l.width > 0 {
		return 200 * time.Millisecond
	}
	return 10 * time.Second
}

func (l *Line) tick() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer == nil {
		return
	}
	text := fmt.Sprintf("  %s  %s", time.Since(l.began).Truncate(time.Second), Printable(l.status))
	if l.width > 0 {
		fmt.Fprintf(l.out, "\r%-*.*s", l.width-1, l.width-1, text)
	} else {
		fmt.Fprintln(l.out, text)
	}
	l.timer.Reset(l.interval())
}

func (l *Line) erase() {
	if l.width > 0 {
		fmt.Fprintf(l.out, "\r%*s\r", l.width-1, "")
	}
}

// Printable makes other people's text safe for one line of a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

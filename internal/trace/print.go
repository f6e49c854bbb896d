package trace

import (
	"bytes"
	"io"
	"time"

	"github.com/loopbook/loopbook/internal/host"
)

// maxLineBytes is how much of a printed line is kept.
const maxLineBytes = 1000

// A Printer tells who is printing: the task or callback that is running, or
// another, whose Cause is zero if nobody can tell. It is called on the printing
// goroutine, unless the text comes late.
type Printer func(late bool) (other Cause, running bool)

// Write records text as printed. A program with no notebook around it can print
// to the trace itself.
func (tr *Trace) Write(text []byte) (int, error) {
	tr.write(text, false, host.Caller())
	return len(text), nil
}

// Late returns a writer to tr for text that was printed since the last event,
// by a goroutine that need not be the writing one.
func Late(tr *Trace) io.Writer {
	tr.hasLateWriter.Store(true)
	return lateWriter{tr}
}

// HasLateWriter reports whether somebody has undertaken, by [Late], to tell tr what is printed.
func HasLateWriter(tr *Trace) bool { return tr.hasLateWriter.Load() }

// WriteLate is one write to such a writer.
func WriteLate(tr *Trace, text []byte) { tr.write(text, true, host.Position{}) }

// BeforeEvent, if set, is called before any trace records an event, so that late text can come first.
var BeforeEvent func()

type lateWriter struct{ trace *Trace }

func (w lateWriter) Write(text []byte) (int, error) {
	WriteLate(w.trace, text)
	return len(text), nil
}

// Listen records what a notebook prints, with times from now, until stop is
// called. A scheduler calls it around each run. Every line is credited to the
// task or callback that is running.
func (tr *Trace) Listen(now func() time.Duration) (stop func()) { return Attend(tr, now, nil) }

// Attend is [Trace.Listen] for a scheduler that can tell who is printing.
func Attend(tr *Trace, now func() time.Duration, printer Printer) (stop func()) {
	tr.mu.Lock()
	tr.now, tr.printer = now, printer
	tr.mu.Unlock()
	return host.Stdout.Tap(tr, false)
}

func (tr *Trace) write(text []byte, late bool, pos host.Position) {
	var lines []Event
	tr.mu.Lock()
	printer, running := Cause{}, true
	if tr.printer != nil {
		printer, running = tr.printer(late)
	}
	if running {
		printer = tr.running
	}
	if len(tr.line) > 0 && printer != tr.linePrinter {
		lines = append(lines, tr.endLine())
	}
	tr.linePrinter, tr.linePos = printer, pos
	for part := range bytes.Lines(text) {
		part, ended := bytes.CutSuffix(part, []byte("\n"))
		tr.line = append(tr.line, part[:min(len(part), maxLineBytes+1-len(tr.line))]...)
		if ended {
			lines = append(lines, tr.endLine())
		}
	}
	tr.mu.Unlock()
	tr.announce(lines...)
}

func (tr *Trace) endLine() Event {
	e := Event{Kind: Printed, Turn: tr.turn, Time: tr.time, Text: string(tr.line), Cause: tr.linePrinter, Pos: tr.linePos}
	if e.Cause.Kind != ByThread {
		e.Task, e.Callback = e.Cause.Task, e.Cause.Callback
	}
	if len(tr.line) > maxLineBytes {
		e.Text = string(bytes.ToValidUTF8(tr.line[:maxLineBytes], nil)) + "…"
	}
	if tr.now != nil {
		e.Time = tr.now()
	}
	tr.line = tr.line[:0]
	tr.keep(e)
	return e
}

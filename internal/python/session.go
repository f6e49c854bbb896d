// Package python runs a notebook's Python cells in a CPython process.
//
// The Python half is in the folder loopbook. It is embedded here, and sent down a
// pipe at the start. The two halves then exchange JSON, an object a line: cells
// one way; printed text, questions and the events of package trace the other.
package python

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/loopbook/loopbook/internal/trace"
)

// A Console is the notebook, as Python sees it.
type Console struct {
	Folder         string
	Stdout, Stderr io.Writer
	ReadLine       func(cancel <-chan struct{}) (string, error)
}

// A Tutor draws runs and judges exercises.
type Tutor interface {
	// Watch shows a run as it is recorded. It calls for the whole picture at end.
	Watch(recording *trace.Trace, virtual bool) (end func())
	// Check returns an exercise's check, and how many steps it may take. If
	// there is none, it tells the learner why and returns "".
	Check(exercise string) (source string, steps int)
	// Judge shows and records what that check found, which is a trial.Report.
	Judge(exercise string, report json.RawMessage, unwritten bool)
	// Help calls Hint, Solution or Starter, or Progress with its notebooks between spaces.
	Help(function, exercise string)
}

// Tutorial is set by package tutorial when the program starts.
var Tutorial Tutor

// A Session has a notebook's Python, which starts with the first cell that needs it.
// Only Kill may be called while another method runs.
type Session struct {
	Console Console
	process atomic.Pointer[process]
	killed  atomic.Bool
}

// An Outcome is how a cell ended.
type Outcome struct {
	Value     string // the repr of its last expression, if it has one
	Error     string // the exception's type, or [Interrupted], [Exited] or [Crashed]
	Message   string
	Traceback []string
}

// The errors that Go's cells have too.
const (
	Interrupted = "interrupted"
	Exited      = "exit"
	Crashed     = "fatal error"
)

const lost = "Python's names are gone, and Go's are kept. The next Python cell starts a new Python."

// Run runs a cell, until it ends or heeds stop. The error is a [*MissingError].
func (s *Session) Run(c Cell, stop <-chan struct{}) (Outcome, error) {
	s.killed.Store(false)
	p, err := s.running()
	if err != nil {
		passOver(c.As)
		return Outcome{}, err
	}
	recording := newRecording(c)
	defer func() { recording.end() }()
	go p.send(map[string]any{"Kind": "run", "Name": c.Name, "Source": c.Source, "Record": c.Show || c.As != "", "Virtual": c.Virtual})

	over := make(chan struct{})
	defer close(over)
	var pressed <-chan struct{} // a signal that came before the cell had started would be lost
	for {
		select {
		case <-pressed:
			pressed = nil
			p.interrupt()
		case m, alive := <-p.messages:
			switch {
			case !alive:
				return s.mourn(p), nil
			case m.Kind == "started":
				pressed = stop
			case m.Kind == "event":
				recording.add(m.Event)
			case m.Kind == "input":
				go s.prompt(p, m, over)
			case m.Kind == "done":
				if (c.Show || c.As != "") && !recording.began && m.Error == "" {
					_, _ = fmt.Fprintln(s.Console.Stderr, "The cell ran no new event loop, so there is no run to draw. Start one with asyncio.run(main()).")
				}
				return s.outcome(m), nil
			default:
				p.answer(m, consult(m))
			}
		}
	}
}

func (s *Session) running() (*process, error) {
	if p := s.process.Load(); p != nil {
		if !p.hasEnded() {
			return p, nil
		}
		s.Close()
		_, _ = fmt.Fprintf(s.Console.Stderr, "Python has ended since its last cell (%v), so its names are gone. This cell runs in a new one.\n", p.command.ProcessState)
	}
	p, err := startFirst(s.Console)
	s.process.Store(p)
	return p, err
}

// prompt answers null at the end of the input.
func (s *Session) prompt(p *process, question message, over <-chan struct{}) {
	if s.Console.ReadLine != nil {
		if line, err := s.Console.ReadLine(over); err == nil {
			p.answer(question, line+"\n")
			return
		}
	}
	p.answer(question, nil)
}

func consult(m message) (answer any) {
	switch m.Kind {
	case "check":
		if source, steps := Tutorial.Check(m.Exercise); source != "" {
			return map[string]any{"Source": source, "Steps": steps}
		}
	case "verdict":
		Tutorial.Judge(m.Exercise, m.Report, m.Unwritten)
	case "help":
		Tutorial.Help(m.Text, m.Exercise)
	}
	return nil
}

func (s *Session) outcome(done message) Outcome {
	switch done.Error {
	case "":
		return Outcome{Value: done.Text}
	case "SystemExit":
		s.Close()
		return ending(Exited, "Python has ended, by "+done.Text)
	case "KeyboardInterrupt":
		done.Error = Interrupted
	}
	message := strings.TrimPrefix(strings.TrimPrefix(done.Text, done.Error), ": ")
	return Outcome{Error: done.Error, Message: message, Traceback: strings.Split(cmp.Or(done.Traceback, done.Text), "\n")}
}

// mourn reports a Python that has ended in the middle of a cell.
func (s *Session) mourn(p *process) Outcome {
	s.Close()
	if s.killed.Load() {
		return ending(Interrupted, "The cell did not heed Stop, so Python was ended")
	}
	return ending(Crashed, fmt.Sprintf("Python has ended (%v)", p.command.ProcessState))
}

func ending(name, message string) Outcome {
	return Outcome{Error: name, Message: message, Traceback: []string{message + ".", lost}}
}

// Kill ends Python, and with it the running cell. It does not wait.
func (s *Session) Kill() {
	if p := s.process.Load(); p != nil {
		s.killed.Store(true)
		_ = p.command.Process.Kill() // it may have ended
	}
}

// Close ends Python, if it runs. A later cell starts another.
func (s *Session) Close() {
	if p := s.process.Swap(nil); p != nil {
		p.kill()
	}
}

// Reset is Close, and forgets the runs that were kept.
func (s *Session) Reset() {
	s.Close()
	kept.Clear()
}

package worker

import (
	"errors"
	"fmt"
	"time"

	"github.com/loopbook/loopbook/internal/python"
	"github.com/loopbook/loopbook/kernel/eval"
)

// MaxCellSize is the most bytes of source that a cell may hold.
const MaxCellSize = 4 << 20

// stopGrace is how long a cell has to heed Stop before a second one ends the
// worker. A double click must not cost the variables.
const stopGrace = time.Second

// A Job is a cell with its connections to a front end.
type Job struct {
	Cell eval.Cell
	// Output takes the cell's output, and then that of goroutines until the next
	// job. If it is nil, output is discarded for the length of this job only.
	Output Output
	// ReadLine asks the user for a line, and returns early once cancel is closed.
	// If it is nil, or fails, the cell reads the end of its input.
	ReadLine func(cancel <-chan struct{}) (string, error)
	// Started, if set, is called before any output, when Interrupt aims at this job.
	Started func()
	// Stopped, if closed by then, keeps the job from running at all. It serves a
	// Stop that comes while the job waits for its turn, or for a restart.
	Stopped <-chan struct{}
}

// An execution is a job that is running. Supervisor.mu guards it.
type execution struct {
	job       Job
	id        uint64
	process   *process
	stops     int
	graceOver bool
	inPython  bool          // and Python has not been ended for it
	prompting chan struct{} // closed to end the open prompt
}

// Execute runs a job. If the worker dies, the failure says why and what was lost,
// and a new worker is ready by the time Execute returns.
func (s *Supervisor) Execute(job Job) eval.Outcome {
	s.turn.Lock()
	defer s.turn.Unlock()
	refusal := s.refusal(job.Cell)
	s.lastID++
	e := &execution{job: job, id: s.lastID, process: s.process, inPython: python.IsCell(job.Cell.Source)}
	s.ranPython = s.ranPython || e.inPython
	if refusal == nil {
		s.setCurrent(e)
	}
	if job.Started != nil {
		job.Started()
	}
	if previous := s.output.swap(job.Output); job.Output == nil {
		defer s.output.swap(previous)
	} else if s.reminder != "" {
		s.output.stream(Stderr, s.reminder)
		s.reminder = ""
	}
	if refusal != nil {
		return eval.Outcome{Failure: refusal}
	}

	r, answered := e.run()
	s.setCurrent(nil)
	if answered {
		return eval.Outcome{Value: r.Value, Failure: r.Failure, Replacement: r.Replacement}
	}
	f := *e.process.cause
	if notice, err := s.restart(); !errors.Is(err, errClosed) {
		f.Traceback = append(append(f.Traceback, ""), notice...)
	}
	return eval.Outcome{Failure: &f}
}

// refusal says why cell cannot be run, or is nil.
func (s *Supervisor) refusal(cell eval.Cell) *eval.Failure {
	if size := len(cell.Source); size > MaxCellSize {
		return failure("cell too large", fmt.Sprintf(
			"it holds %d bytes, and the limit is %d MiB; put data in a file and read that", size, MaxCellSize>>20))
	}
	if err := s.ensureProcess(); err != nil {
		return failure("fatal error", err.Error())
	}
	return nil
}

func (e *execution) run() (r reply, answered bool) {
	select {
	case <-e.job.Stopped:
		return reply{Failure: stoppedEarly()}, true
	default:
	}
	answer := e.process.expect(e.id)
	e.process.tell(kindExecute, request{ID: e.id, Text: e.job.Cell.Source, Number: e.job.Cell.Number})
	memoryCheck := time.NewTicker(2 * memoryCheckInterval)
	defer memoryCheck.Stop()
	for {
		select {
		case r = <-answer:
			return r, true
		case <-e.process.dead:
			return r, false
		case <-memoryCheck.C:
			e.process.enforceMemoryLimit()
		}
	}
}

func (s *Supervisor) setCurrent(e *execution) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current.endPrompt()
	s.current = e
}

// Interrupt is the Stop button. The first call asks the running cell to end,
// which keeps all state. If the cell has not ended a second later, a further
// call replaces the worker. With no cell running it does nothing.
func (s *Supervisor) Interrupt() {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.current
	if e == nil {
		return
	}
	if e.stops++; e.stops == 1 {
		go e.process.tell(kindInterrupt, request{ID: e.id})
		time.AfterFunc(s.stopGrace, func() { s.endGrace(e) })
	} else if e.graceOver {
		e.abandon()
	}
}

func (s *Supervisor) endGrace(e *execution) {
	s.mu.Lock()
	e.graceOver = true
	stuck, insisted, inPython := s.current == e, e.stops > 1, e.inPython
	if stuck && insisted {
		e.abandon()
	}
	s.mu.Unlock()
	if stuck && !insisted && inPython {
		s.output.stream(Stderr, "Python has not stopped yet. Wait for it, or press Stop again to end Python: that loses its names, and keeps Go's.\n")
	} else if stuck && !insisted {
		s.output.stream(Stderr, "The cell is in a call that cannot be stopped. Wait for it, or press Stop again to restart Go: "+
			"that keeps your functions and types, but not your variables.\n")
	}
}

func (e *execution) abandon() {
	if e.inPython {
		e.inPython = false
		go e.process.tell(kindEndPython, request{ID: e.id})
		return
	}
	e.process.kill(failure("interrupted", "the cell did not heed Stop, so the process that ran it was ended"))
}

// prompt answers the worker's request for a line of input.
func (s *Supervisor) prompt(p *process, id uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.current
	if e == nil || e.job.ReadLine == nil {
		go p.tell(kindLine, request{ID: id, EOF: true})
		return
	}
	cancel := make(chan struct{})
	e.prompting = cancel
	go func() {
		line, err := e.job.ReadLine(cancel)
		p.tell(kindLine, request{ID: id, Text: line, EOF: err != nil})
	}()
}

func (s *Supervisor) endPrompt() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current.endPrompt()
}

func (e *execution) endPrompt() {
	if e != nil && e.prompting != nil {
		close(e.prompting)
		e.prompting = nil
	}
}

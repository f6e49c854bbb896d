package worker

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/loopbook/loopbook/kernel/eval"
)

const (
	// queryTimeout keeps an editor from waiting on a worker that goroutines starve.
	queryTimeout   = 5 * time.Second
	restoreTimeout = time.Minute
)

var errClosed = errors.New("the kernel is shutting down")

// Options say how to start a worker.
type Options struct {
	// Command runs a program that calls Main or Serve. The default is this
	// executable, with the argument "worker".
	Command []string
	// Dir is the cells' working directory. The default is this process's.
	Dir string
	// Env holds NAME=value pairs to add to this process's environment.
	Env []string
	// MemoryLimit is in bytes. The default comes from MemoryLimitVariable, or
	// else from the machine's size.
	MemoryLimit int64
}

// A Supervisor keeps a worker alive. Its methods are safe for concurrent use:
// Interrupt and Close act at once, and the others take turns.
type Supervisor struct {
	options   Options
	stopGrace time.Duration
	output    relay
	journal   journal

	turn      sync.Mutex // held for a whole request, or a restart
	lastID    uint64
	reminder  string // of a crash between cells, for the next cell
	ranPython bool   // in this worker

	mu      sync.Mutex
	process *process // nil if none could be started; changed with turn held too
	current *execution
	closed  bool
}

// Start starts a worker, and does not wait for it to be ready.
func Start(options Options) (_ *Supervisor, err error) {
	if len(options.Command) == 0 {
		self, err := os.Executable()
		if err != nil {
			return nil, fmt.Errorf("cannot find this program, to run cells with it: %w", err)
		}
		options.Command = []string{self, "worker"}
	}
	if options.MemoryLimit, err = memoryLimit(options.MemoryLimit); err != nil {
		return nil, err
	}
	s := &Supervisor{options: options, stopGrace: stopGrace}
	if err := s.replaceProcess(); err != nil {
		return nil, err
	}
	return s, nil
}

// Close ends the worker and the programs that it started. A running cell fails.
func (s *Supervisor) Close() {
	s.mu.Lock()
	s.closed = true
	p := s.process
	s.mu.Unlock()
	if p != nil {
		p.kill(failure("interrupted", errClosed.Error()))
		<-p.dead
	}
}

// Complete offers completions at cursor, which counts bytes.
func (s *Supervisor) Complete(source string, cursor int) eval.Completion {
	if r := s.query(kindComplete, source, cursor); r.Completion != nil {
		return *r.Completion
	}
	return eval.Completion{Start: cursor, End: cursor}
}

// Inspect describes the name at cursor, which counts bytes.
func (s *Supervisor) Inspect(source string, cursor int) (text string, found bool) {
	r := s.query(kindInspect, source, cursor)
	return r.Text, r.Found
}

// IsComplete says whether a console should run source. The state is empty if
// the worker cannot tell.
func (s *Supervisor) IsComplete(source string) (state eval.Completeness, indent string) {
	r := s.query(kindIsComplete, source, 0)
	return r.Completeness, r.Text
}

func (s *Supervisor) query(k kind, source string, cursor int) reply {
	s.turn.Lock()
	defer s.turn.Unlock()
	if len(source) > MaxCellSize || s.ensureProcess() != nil {
		return reply{}
	}
	r, _ := s.ask(k, request{Text: source, Number: cursor}, queryTimeout)
	return r
}

// ask reports false if the worker dies or takes too long.
func (s *Supervisor) ask(k kind, req request, timeout time.Duration) (reply, bool) {
	s.lastID++
	req.ID = s.lastID
	p := s.process
	answer := p.expect(req.ID)
	go p.tell(k, req)
	select {
	case r := <-answer:
		return r, true
	case <-p.dead:
	case <-time.After(timeout):
	}
	return reply{}, false
}

func (s *Supervisor) replaceProcess() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return errClosed
	}
	p, err := s.startProcess()
	if s.process = p; err != nil {
		return err
	}
	go func() {
		<-p.dead
		s.turn.Lock()
		defer s.turn.Unlock()
		if s.process == p { // no cell was there to see it die
			_ = s.ensureProcess() // the next cell tries again, and reports the error
		}
	}()
	return nil
}

// ensureProcess replaces a worker that ended while no cell was running.
func (s *Supervisor) ensureProcess() error {
	old := s.process
	if old != nil && !old.wasKilled() {
		return nil
	}
	if old != nil {
		<-old.dead
	}
	notice, err := s.restart()
	if errors.Is(err, errClosed) {
		return err
	}
	if old != nil {
		report := strings.Join(append(old.cause.Traceback, notice...), "\n") + "\n"
		// The learner may have scrolled on from the cell that gets this.
		s.output.stream(Stderr, report)
		s.reminder = "Since the last cell ran:\n" + report
	} else if err == nil {
		s.reminder = strings.Join(notice, "\n") + "\n"
	}
	return err
}

// restart starts a worker with the journal's declarations, and returns what to
// tell the learner, also if it fails.
func (s *Supervisor) restart() (notice []string, err error) {
	lost, err := s.startWith(s.journal.entries())
	if err == nil {
		notice = restoredNotice(lost)
		if s.ranPython {
			notice, s.ranPython = append(notice, "Python has ended too, so the names from Python cells are gone."), false
		}
		return notice, nil
	}
	if _, err := s.startWith(nil); err != nil {
		return []string{"Go could not be restarted: " + err.Error() + "."}, err
	}
	s.journal.clear()
	return []string{"Go was restarted, but nothing could be restored (" + err.Error() + "). Run your cells again from the top."}, nil
}

func (s *Supervisor) startWith(entries []eval.Entry) (lost []string, err error) {
	if err := s.replaceProcess(); err != nil {
		return nil, err
	}
	r, ok := s.ask(kindRestore, request{Entries: entries}, restoreTimeout)
	if ok {
		return r.Lost, nil
	}
	p := s.process
	if !p.wasKilled() {
		p.kill(failure("fatal error", "the new process does not answer"))
	}
	<-p.dead
	s.mu.Lock()
	defer s.mu.Unlock()
	s.process = nil
	return nil, errors.New(p.cause.Message)
}

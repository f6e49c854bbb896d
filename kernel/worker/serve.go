package worker

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"time"

	"github.com/loopbook/loopbook/internal/cellwatch"
	"github.com/loopbook/loopbook/kernel/eval"
	"github.com/loopbook/loopbook/tutorial/display"
)

// setupVariable passes a worker its two pipes and its memory limit.
const setupVariable = "LOOPBOOK_WORKER"

// An Evaluator is what a worker runs cells with. See eval.Session.
type Evaluator interface {
	Run(eval.Cell) eval.Outcome
	Interrupt()
	Restore([]eval.Entry) (lostVariables []string)
	Complete(source string, cursor int) eval.Completion
	Inspect(source string, cursor int) (text string, found bool)
	IsComplete(source string) (state eval.Completeness, indent string)
	Warm()
}

// Serve makes this process a worker of the Supervisor that started it. It
// returns only if there is none: otherwise the process ends with its supervisor.
func Serve(newEvaluator func(eval.Config) Evaluator) error {
	var in, out uintptr
	var memoryLimit int64
	if _, err := fmt.Sscan(os.Getenv(setupVariable), &in, &out, &memoryLimit); err != nil {
		return errors.New("a worker is started by the kernel, not by hand; try `loopbook lab` or `loopbook run`")
	}
	// Neither is meant for the programs that a cell starts.
	if err := errors.Join(os.Unsetenv(setupVariable), os.Unsetenv("GOTRACEBACK")); err != nil {
		return err
	}
	requests, replies := inheritedPipes(in, out)
	s := &server{
		sender: &sender{pipe: replies},
		memory: watchMemory(memoryLimit),
		calls:  make(chan call, 64),
		turn:   make(chan struct{}, 1),
	}
	display.SetSink(s)
	s.evaluator = newEvaluator(eval.Config{
		Stdout:   streamWriter{s.sender, kindStdout},
		Stderr:   streamWriter{s.sender, kindStderr},
		ReadLine: s.readLine,
		Journal:  func(entries []eval.Entry) { s.tell(kindJournal, entries, "record of the declarations") },
	})
	go s.receive(requests)
	go s.stopOnSignal()
	s.evaluator.Warm()
	for c := range s.calls {
		s.answer(c)
	}
	return nil
}

type call struct {
	kind kind
	request
}

// A server is the worker's side of the pipes.
type server struct {
	evaluator Evaluator
	sender    *sender
	memory    *memoryWatch
	calls     chan call
	turn      chan struct{} // held by the goroutine that is prompting

	mu      sync.Mutex
	running uint64 // the ID of the cell that runs, or 0
	stopped uint64 // the ID of the cell that Stop was last meant for
	prompt  uint64
	line    chan request // takes the answer to prompt
}

func (s *server) receive(pipe io.Reader) {
	r := bufio.NewReader(pipe)
	for {
		k, payload, err := readFrame(r)
		if err != nil {
			os.Exit(0) // the supervisor is gone, however it ended
		}
		req, err := decode[request](payload)
		switch {
		case err != nil:
			die("the worker got a malformed request: " + err.Error())
		case k == kindInterrupt:
			s.stop(req.ID)
		case k == kindEndPython:
			s.endPython(req.ID)
		case k == kindLine:
			s.deliverLine(req)
		default:
			s.calls <- call{k, req}
		}
	}
}

func (s *server) answer(c call) {
	r := reply{ID: c.ID}
	s.memory.setBusy(true)
	switch c.kind {
	case kindExecute:
		outcome := s.run(c.ID, eval.Cell{Number: c.Number, Source: c.Text})
		r.Value, r.Failure, r.Replacement = outcome.Value, outcome.Failure, outcome.Replacement
	case kindRestore:
		r.Lost = s.evaluator.Restore(c.Entries)
	default:
		s.assist(c, &r)
	}
	s.memory.setBusy(false)
	if !s.tell(kindReply, r, "result") {
		s.tell(kindReply, reply{ID: c.ID, Failure: abridged(r.Failure)}, "result")
	}
}

// abridged keeps a failure that was too large to send from looking like success.
func abridged(f *eval.Failure) *eval.Failure {
	if f == nil {
		return nil
	}
	return failure(f.Name, f.Message[:min(len(f.Message), 1000)])
}

// assist answers an editor's question. A fault in that must not cost the variables.
func (s *server) assist(c call, r *reply) {
	defer func() { _ = recover() }()
	switch c.kind {
	case kindComplete:
		r.Completion = new(s.evaluator.Complete(c.Text, c.Number))
	case kindInspect:
		r.Text, r.Found = s.evaluator.Inspect(c.Text, c.Number)
	case kindIsComplete:
		r.Completeness, r.Text = s.evaluator.IsComplete(c.Text)
	}
}

func (s *server) run(id uint64, cell eval.Cell) eval.Outcome {
	s.mu.Lock()
	s.running = id
	stopped := s.stopped == id
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.running = 0
	}()
	if stopped {
		return eval.Outcome{Failure: stoppedEarly()}
	}
	end := cellwatch.Begin(cell.Source)
	outcome := s.evaluator.Run(cell)
	end(outcome.Failure != nil && outcome.Failure.Name != eval.NoPython) // an answer that was passed over has not failed
	return outcome
}

// stop interrupts the cell id, and no other. It repeats itself, because an
// evaluator that is only about to start the cell ignores it.
func (s *server) stop(id uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = max(s.stopped, id)
	if id != 0 && s.running == id {
		s.evaluator.Interrupt()
		time.AfterFunc(20*time.Millisecond, func() { s.stop(id) })
	}
}

// endPython ends the Python that runs the cell id.
func (s *server) endPython(id uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e, hasPython := s.evaluator.(interface{ EndPython() }); hasPython && s.running == id {
		e.EndPython()
	}
}

// stopOnSignal serves tools that send SIGINT to every process of a kernel.
func (s *server) stopOnSignal() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	for range signals {
		s.mu.Lock()
		id := s.running
		s.mu.Unlock()
		s.stop(id)
	}
}

func (s *server) readLine(cancel <-chan struct{}) (string, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-cancel:
		return "", io.EOF
	}
	line := make(chan request, 1)
	s.mu.Lock()
	s.prompt++
	id := s.prompt
	s.line = line
	s.mu.Unlock()

	s.tell(kindPrompt, id, "prompt")
	select {
	case answer := <-line:
		if !answer.EOF {
			return answer.Text, nil
		}
	case <-cancel:
		s.tell(kindPromptOver, id, "prompt")
	}
	return "", io.EOF
}

func (s *server) deliverLine(answer request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if answer.ID == s.prompt && s.line != nil {
		s.line <- answer
		s.line = nil
	}
}

// Show implements display.Sink.
func (s *server) Show(id string, b display.Bundle) { s.tell(kindShow, displayed{id, b}, "display") }

// Update implements display.Sink.
func (s *server) Update(id string, b display.Bundle) { s.tell(kindUpdate, displayed{id, b}, "display") }

// Clear implements display.Sink.
func (s *server) Clear(wait bool) { s.tell(kindClear, wait, "display") }

// tell sends v, or else says on stderr why the thing that what names is missing.
func (s *server) tell(k kind, v any, what string) bool {
	err := s.sender.send(k, v)
	if err != nil {
		_, _ = fmt.Fprintf(streamWriter{s.sender, kindStderr}, "The %s is left out: %v.\n", what, err)
	}
	return err == nil
}

// realStderr stays the process's own, whatever is later assigned to os.Stderr.
var realStderr = os.Stderr

// die ends the worker the way Go's runtime would.
func die(message string) {
	_, _ = realStderr.WriteString("fatal error: " + message + "\n")
	os.Exit(2)
}

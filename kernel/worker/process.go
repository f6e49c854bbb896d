package worker

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"

	"github.com/loopbook/loopbook/internal/child"
	"github.com/loopbook/loopbook/kernel/eval"
)

// A process is one life of the worker.
type process struct {
	owner          *Supervisor
	cmd            *exec.Cmd
	killGroup      func()
	pipes          []*os.File // our ends
	requests       *sender
	stdout, stderr *rawStream
	lastWords      crashFilter

	dead  chan struct{} // closed once the process has ended and its output is delivered
	cause *eval.Failure // why it ended; settled once dead is closed

	mu      sync.Mutex
	killed  bool
	awaited uint64
	reply   chan reply // takes the reply to awaited
}

func (s *Supervisor) startProcess() (_ *process, err error) {
	p := &process{owner: s, dead: make(chan struct{})}
	var theirs []*os.File
	defer func() {
		closeAll(theirs)
		if err != nil {
			closeAll(p.pipes)
			err = fmt.Errorf("cannot start the process that runs the cells: %w", err)
		}
	}()
	const requests, replies, stdout, stderr = 0, 1, 2, 3
	for i := range 4 {
		ours, other, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		if i == requests {
			ours, other = other, ours
		}
		p.pipes, theirs = append(p.pipes, ours), append(theirs, other)
	}

	p.cmd = exec.Command(s.options.Command[0], s.options.Command[1:]...)
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = s.options.Dir, theirs[stdout], theirs[stderr]
	in, out, err := prepare(p.cmd, theirs[requests], theirs[replies])
	if err != nil {
		return nil, err
	}
	p.cmd.Env = append(p.cmd.Environ(), s.options.Env...)
	// Nobody would see the dump of goroutines, and a million of them take minutes.
	p.cmd.Env = append(p.cmd.Env, "GOTRACEBACK=none", fmt.Sprintf("%s=%d %d %d", setupVariable, in, out, s.options.MemoryLimit))
	// The group ends what cells have started even if this process is killed. Its guard is a shell, which a container may lack.
	group, _ := child.NewGroup(p.cmd)
	if err := p.cmd.Start(); err != nil {
		group.End()
		return nil, err
	}
	kill, err := child.Killer(p.cmd.Process)
	if err != nil {
		_, _ = p.cmd.Process.Kill(), p.cmd.Wait() // it has run no cell
		group.End()
		return nil, err
	}
	p.killGroup = func() {
		kill()
		group.End()
	}

	p.requests = &sender{pipe: p.pipes[requests]}
	p.lastWords.deliver = func(text string) { s.output.stream(Stderr, text) }
	p.stdout = readRaw(p.pipes[stdout], func(text string) { s.output.stream(Stdout, text) })
	p.stderr = readRaw(p.pipes[stderr], p.lastWords.write)
	go func() { p.bury(p.receive(p.pipes[replies])) }()
	return p, nil
}

func closeAll(files []*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}

// expect returns the channel that takes the reply to request id. Replies to
// earlier requests, which nobody awaits any more, are dropped.
func (p *process) expect(id uint64) <-chan reply {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.awaited, p.reply = id, make(chan reply, 1)
	return p.reply
}

// tell sends a request. If it cannot, the process is of no more use.
func (p *process) tell(k kind, req request) {
	if err := p.requests.send(k, req); err != nil {
		p.kill(nil)
	}
}

// kill ends the process. A cause that is not nil is reported instead of its exit status.
func (p *process) kill(cause *eval.Failure) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.killed {
		p.killed, p.cause = true, cause
		p.killGroup()
	}
}

func (p *process) wasKilled() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.killed
}

// receive handles the worker's frames, and returns why there are no more.
func (p *process) receive(pipe io.Reader) error {
	r := bufio.NewReaderSize(pipe, 2*streamChunk)
	for {
		waited := r.Buffered() == 0
		k, payload, err := readFrame(r)
		if err != nil {
			return err
		}
		if waited || k == kindReply {
			// What a child process printed before this frame must be shown before it.
			p.stdout.catchUp()
			p.stderr.catchUp()
		}
		if err := p.handle(k, payload); err != nil {
			return err
		}
	}
}

func (p *process) handle(k kind, payload []byte) error {
	s := p.owner
	switch k {
	case kindStdout:
		s.output.stream(Stdout, string(payload))
	case kindStderr:
		s.output.stream(Stderr, string(payload))
	case kindShow:
		return with(payload, func(d displayed) {
			p.dropMalformed(d.Bundle)
			s.output.do(func(o Output) { o.Show(d.ID, d.Bundle) })
		})
	case kindUpdate:
		return with(payload, func(d displayed) {
			p.dropMalformed(d.Bundle)
			s.output.do(func(o Output) { o.Update(d.ID, d.Bundle) })
		})
	case kindClear:
		return with(payload, func(wait bool) { s.output.do(func(o Output) { o.Clear(wait) }) })
	case kindJournal:
		return with(payload, s.journal.add)
	case kindPrompt:
		return with(payload, func(id uint64) { s.prompt(p, id) })
	case kindPromptOver:
		s.endPrompt()
	case kindReply:
		return with(payload, p.deliver)
	default:
		return fmt.Errorf("unknown frame %d", k)
	}
	return nil
}

func with[T any](payload []byte, use func(T)) error {
	v, err := decode[T](payload)
	if err == nil {
		use(v)
	}
	return err
}

func (p *process) deliver(r reply) {
	p.lastWords.release()
	p.dropMalformed(r.Value)
	p.mu.Lock()
	defer p.mu.Unlock()
	if r.ID == p.awaited && p.reply != nil {
		p.reply <- r
		p.reply = nil
	}
}

// bury makes sure that the process has ended, and finds out why.
func (p *process) bury(pipeErr error) {
	var garbled *eval.Failure
	if !errors.Is(pipeErr, io.EOF) && !errors.Is(pipeErr, io.ErrUnexpectedEOF) {
		garbled = failure("fatal error", "something wrote to the kernel's own pipe: "+pipeErr.Error())
	}
	p.kill(garbled)
	_ = p.cmd.Wait() // the status is in ProcessState
	p.stdout.finish()
	p.stderr.finish()
	closeAll(p.pipes)
	if p.cause == nil {
		p.cause = crashFailure(p.lastWords.take(), p.cmd.ProcessState.String())
	}
	p.lastWords.release()
	close(p.dead)
}

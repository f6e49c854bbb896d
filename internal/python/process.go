package python

import (
	"bufio"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/loopbook/loopbook/internal/child"
)

//go:embed loopbook/*.py
var sources embed.FS

// The process's own files, whatever a cell later assigns to os.Stdout and os.Stderr.
var realStdout, realStderr = os.Stdout, os.Stderr

// startLimit bounds the wait for a program that may be no Python. A cold one on a slow disk needs seconds.
const startLimit = time.Minute

// A message is a line from Python. Its Kind says which fields it sets.
type message struct {
	Kind             string
	ID               int // of a question
	Text, Path       string
	Error, Traceback string
	Event            *event
	Exercise         string
	Report           json.RawMessage
	Unwritten        bool
}

// A process is one running Python.
type process struct {
	version, program string
	command          *exec.Cmd
	group            child.Group
	console          Console
	messages         chan message  // all but printed text; closed when Python has ended
	ended            chan struct{} // closed before that

	mu       sync.Mutex
	requests *os.File
}

func start(program string, console Console) (*process, error) {
	theirRequests, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	replies, theirReplies, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, theirRequests.Close(), requests.Close())
	}
	boot, modules := readSources()
	p := &process{
		command: exec.Command(program, "-c", boot), console: console, requests: requests,
		messages: make(chan message, 256), ended: make(chan struct{}),
	}
	p.command.Dir, p.command.Stdout, p.command.Stderr = console.Folder, realStdout, realStderr
	in, out, err := child.Inherit(p.command, theirRequests, theirReplies)
	if err == nil {
		p.group, err = child.NewGroup(p.command)
	}
	if err == nil {
		p.command.Args = append(p.command.Args, strconv.Itoa(int(in)), strconv.Itoa(int(out)))
		started := make(chan error)
		go p.attend(started, replies)
		err = <-started
	}
	_, _ = theirRequests.Close(), theirReplies.Close()
	if err != nil {
		_, _ = requests.Close(), replies.Close()
		return nil, err
	}
	go p.receive(replies)
	go p.send(modules)

	var first message
	select {
	case first = <-p.messages:
	case <-time.After(startLimit):
	}
	if first.Kind == "ready" {
		p.version, p.program = first.Text, first.Path
		return p, nil
	}
	if p.kill(); first.Kind == "unfit" {
		return nil, fmt.Errorf("%s is Python %s", program, first.Text)
	}
	return nil, fmt.Errorf("%s does not start as one", program)
}

// readSources returns the program for -c, and the other modules by name.
func readSources() (boot string, modules map[string]string) {
	modules = map[string]string{}
	files, _ := sources.ReadDir("loopbook") // they are embedded
	for _, file := range files {
		text, _ := sources.ReadFile("loopbook/" + file.Name())
		modules[strings.TrimSuffix("loopbook."+strings.TrimSuffix(file.Name(), ".py"), ".__init__")] = string(text)
	}
	return modules["loopbook.boot"], modules
}

// attend starts Python and waits for it, on one thread, because Linux ends Python when that thread ends.
func (p *process) attend(started chan<- error, replies *os.File) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := p.command.Start()
	if started <- err; err != nil {
		p.group.End()
		return
	}
	_ = p.command.Wait() // its ProcessState says how it ended
	p.group.End()
	_ = p.requests.Close()
	close(p.ended)
	// A forked child that has left the group may hold the pipe open. Windows has no deadline for a pipe, and no fork.
	_ = replies.SetReadDeadline(time.Now().Add(time.Second))
}

// receive passes on printed text at once, since a thread may print while no cell runs.
func (p *process) receive(replies *os.File) {
	defer close(p.messages)
	defer replies.Close()
	lines := json.NewDecoder(bufio.NewReader(replies))
	for {
		var m message
		if err := lines.Decode(&m); err != nil {
			if !errors.Is(err, io.EOF) {
				_ = p.command.Process.Kill() // it is past talking to, if it has not ended
			}
			break
		}
		switch {
		case m.Kind == "stdout" && p.console.Stdout != nil:
			_, _ = io.WriteString(p.console.Stdout, m.Text)
		case m.Kind == "stderr" && p.console.Stderr != nil:
			_, _ = io.WriteString(p.console.Stderr, m.Text)
		default:
			p.messages <- m
		}
	}
	<-p.ended
}

// send ignores errors: a Python that cannot be written to has ended, which receive reports.
func (p *process) send(request any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = json.NewEncoder(p.requests).Encode(request)
}

func (p *process) answer(question message, value any) {
	p.send(map[string]any{"Kind": "answer", "ID": question.ID, "Value": value})
}

// interrupt raises KeyboardInterrupt. A real signal also reaches native code that holds the interpreter's lock.
func (p *process) interrupt() {
	if p.group.Interrupt() != nil {
		go p.send(map[string]any{"Kind": "stop"})
	}
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

func (p *process) kill() {
	_ = p.command.Process.Kill() // it may have ended
	<-p.ended
	go func() {
		for range p.messages { // so that receive can end
		}
	}()
}

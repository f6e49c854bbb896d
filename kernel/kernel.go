// Package kernel answers Jupyter's requests. It knows no Go syntax: cells run
// in a worker process, which it supervises.
//
// Shell requests are served one at a time, in order. Control requests have a
// goroutine of their own and never wait for the worker, so Stop and shutdown
// work whatever a cell is doing.
package kernel

import (
	"log"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/loopbook/loopbook/kernel/wire"
	"github.com/loopbook/loopbook/kernel/worker"
)

// Options say how to run a kernel.
type Options struct {
	// ConnectionFile is the path of the file in which Jupyter names the sockets.
	ConnectionFile string
	Worker         worker.Options
	// Advise, if set, returns lines to add to the error of a cell that misses some names.
	Advise func(source string, missing []string) []string
}

type kernel struct {
	server      *wire.Server
	supervisor  *worker.Supervisor
	advise      func(source string, missing []string) []string
	outputLimit int
	quit        func()

	// Only the shell's goroutine uses these.
	backlog backlog
	history history
	count   int         // of the latest cell that was given a number
	output  *cellOutput // of the latest cell that was not silent

	mu      sync.Mutex
	stopped chan struct{} // closed by Stop; nil while no cell runs
}

// Serve runs a kernel until it is told to shut down, gets SIGTERM, or loses the
// Jupyter that started it. It takes SIGINT as the Stop button.
func Serve(options Options) error {
	connection, err := wire.ReadConnection(options.ConnectionFile)
	if err != nil {
		return err
	}
	done := make(chan struct{})
	k := &kernel{advise: options.Advise, quit: sync.OnceFunc(func() { close(done) })}
	if k.outputLimit, err = outputLimit(); err != nil {
		return err
	}
	signals := make(chan os.Signal, 4)
	// With SIGPIPE caught, logging to a closed stderr does not end the process.
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	defer signal.Stop(signals)

	if k.server, err = wire.Listen(connection, log.New(os.Stderr, "loopbook: ", 0)); err != nil {
		return err
	}
	defer k.server.Close()
	if k.supervisor, err = worker.Start(options.Worker); err != nil {
		return err
	}
	defer k.supervisor.Close()

	k.backlog.inbox = k.server.Inbox(wire.Shell)
	k.publishStatus(nil, "starting")
	go k.serveShell()
	go k.serveControl()
	if parent := os.Getenv("JPY_PARENT_PID"); parent != "" {
		go watchParent(parent, k.quit)
	}
	for {
		select {
		case <-done:
			return nil
		case s := <-signals:
			switch s {
			case os.Interrupt:
				k.interrupt()
			case syscall.SIGTERM:
				return nil
			}
		}
	}
}

func (k *kernel) serveShell() {
	for {
		request, doomed := k.backlog.next()
		if request.Header.Type == "execute_request" && !doomed {
			k.execute(request)
		} else {
			k.answer(wire.Shell, request)
		}
	}
}

func (k *kernel) serveControl() {
	for request := range k.server.Inbox(wire.Control) {
		k.answer(wire.Control, request)
		// JupyterLab believes the last status, whichever request it is about.
		k.mu.Lock()
		if k.stopped != nil {
			k.publishStatus(nil, "busy")
		}
		k.mu.Unlock()
	}
}

func (k *kernel) publishStatus(parent *wire.Message, state string) {
	k.server.Publish(parent, "status", struct {
		State string `json:"execution_state"`
	}{state})
}

func (k *kernel) interrupt() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.stopped != nil && !isClosed(k.stopped) {
		close(k.stopped)
	}
	k.supervisor.Interrupt()
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

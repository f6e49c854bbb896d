// Package shell runs a program for a cell. Its output is passed on as it comes, and
// neither Stop nor the end of this process leaves it, or what it has started, running.
package shell

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// ErrStopped is the error of a program that was stopped.
var ErrStopped = errors.New("the command was stopped")

// grace is how long a stopped program has to clean up.
const grace = 200 * time.Millisecond

// A group is a running program and all that it starts.
type group struct {
	interrupt, kill func()
	release         func()          // says that neither will be called again, so the group's number may be reused
	gone            <-chan struct{} // closed once none of them is left
}

// Streams are a program's input and output.
type Streams struct {
	// Feed, if set, writes the input. It must return once done is closed.
	Feed           func(stdin io.Writer, done <-chan struct{})
	Stdout, Stderr io.Writer
}

// Run runs cmd until it exits or stop is closed. What it has put in the background
// runs on, and may still print.
func Run(cmd *exec.Cmd, streams Streams, stop <-chan struct{}) error {
	done := make(chan struct{})
	var feeding sync.WaitGroup
	defer feeding.Wait()
	defer close(done)
	if streams.Feed != nil {
		stdin, err := cmd.StdinPipe()
		if err != nil {
			return err
		}
		feeding.Go(func() {
			defer stdin.Close()
			streams.Feed(stdin, done)
		})
	}
	g, drained, err := startCopying(cmd, streams)
	if err != nil {
		return err
	}
	defer g.release()
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case err = <-exited:
	case <-stop:
		g.interrupt()
		within(grace, g.gone)
		g.kill()
		_ = cmd.Process.Kill() // it may have left the group
		<-exited
		within(grace, drained)
		return ErrStopped
	}
	if within(grace, g.gone) {
		select {
		case <-drained:
		case <-stop:
		}
	}
	return err
}

// startCopying has pipes of its own: those of package exec would make Wait wait for the background.
func startCopying(cmd *exec.Cmd, streams Streams) (g *group, drained <-chan struct{}, err error) {
	var copying sync.WaitGroup
	for stream, to := range map[*io.Writer]io.Writer{&cmd.Stdout: streams.Stdout, &cmd.Stderr: streams.Stderr} {
		ours, theirs, err := os.Pipe()
		if err != nil {
			return nil, nil, err
		}
		defer theirs.Close()
		*stream = theirs
		copying.Add(1)
		go func() { // not copying.Go: the search for deadlocks knows a goroutine by the package that started it
			defer copying.Done()
			defer ours.Close()
			_, _ = io.Copy(to, ours) // it fails only if nobody listens
		}()
	}
	copied := make(chan struct{})
	go func() {
		copying.Wait()
		close(copied)
	}()
	g, err = start(cmd, copied)
	return g, copied, err
}

func within(limit time.Duration, event <-chan struct{}) (happened bool) {
	select {
	case <-event:
		return true
	case <-time.After(limit):
		return false
	}
}

package install

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/loopbook/loopbook/kernel/wire"
)

// trialCell fails unless two tasks take their turns in the right order.
const trialCell = `order := ""
nap := func(name string, d time.Duration) loop.Coro {
	return func(t *loop.Task) error {
		defer func() { order += name }()
		return t.Await(loop.Sleep(d))
	}
}
loop.Run(loop.Gather(nap("a", 2*time.Second), nap("b", time.Second)), loop.VirtualClock())
if order != "ba" {
	panic("the tasks ended in the order " + order)
}`

func checkKernel(ctx context.Context) Finding {
	began := time.Now()
	if err := tryKernel(ctx); err != nil {
		cause, mend, _ := strings.Cut(err.Error(), "; ") // as the kernel words its own errors
		return Finding{"kernel", Broken, cause,
			cmp.Or(mend, "let this program start itself and listen on "+loopback+", or install it again")}
	}
	return Finding{Part: "kernel", Health: Working, Detail: fmt.Sprintf("started and ran a cell in %d ms", time.Since(began).Milliseconds())}
}

// tryKernel starts the kernel as Jupyter would, and has it run a cell.
func tryKernel(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "loopbook-doctor")
	if err != nil {
		return fmt.Errorf("cannot use the temporary folder: %w; set TMPDIR to a folder that you may write to", err)
	}
	defer os.RemoveAll(scratch)
	file := filepath.Join(scratch, "connection.json")
	connection, err := writeConnection(file)
	if err != nil {
		return err
	}

	ctx, cancel := context.WithTimeoutCause(ctx, probeLimit, fmt.Errorf("it did not answer within %s", probeLimit))
	defer cancel()
	var complaint bytes.Buffer
	kernel := exec.CommandContext(ctx, self, "kernel", "-f", file)
	kernel.Stderr, kernel.WaitDelay = &complaint, time.Second
	if err := kernel.Start(); err != nil {
		return err
	}
	ended := make(chan struct{})
	go func() {
		_ = kernel.Wait() // its stderr says more than its status
		cancel()
		close(ended)
	}()
	if err = execute(ctx, connection, trialCell); err != nil {
		select { // a kernel closes its sockets before it says why
		case <-ended:
		case <-time.After(2 * time.Second):
		}
	}
	cancel()
	<-ended
	if line, _, _ := strings.Cut(complaint.String(), "\n"); err != nil && line != "" {
		return errors.New(strings.TrimPrefix(line, "loopbook: "))
	}
	return err
}

// writeConnection writes a connection file with five free ports.
func writeConnection(path string) (wire.Connection, error) {
	c := wire.Connection{Transport: "tcp", IP: loopback, Key: rand.Text(), SignatureScheme: "hmac-sha256"}
	for _, port := range []*int{&c.ShellPort, &c.ControlPort, &c.IOPubPort, &c.StdinPort, &c.HeartbeatPort} {
		listener, err := net.Listen("tcp", net.JoinHostPort(loopback, "0"))
		if err != nil {
			return c, err
		}
		defer listener.Close() // not sooner, or a port could be given twice
		*port = listener.Addr().(*net.TCPAddr).Port
	}
	data, err := json.Marshal(c)
	if err != nil {
		return c, err
	}
	return c, os.WriteFile(path, data, 0o600)
}

// execute sends one cell, and returns its failure.
func execute(ctx context.Context, c wire.Connection, code string) error {
	session, err := wire.NewSession(c)
	if err != nil {
		return err
	}
	_, request, err := session.Encode("execute_request", nil, map[string]any{"code": code})
	if err != nil {
		return err
	}
	frames, err := exchange(ctx, c, request)
	if err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return fmt.Errorf("cannot talk to the kernel: %w", err)
	}
	message, err := session.Decode(frames)
	if err != nil {
		return err
	}
	var reply struct{ Status, Evalue string }
	if err := json.Unmarshal(message.Content, &reply); err != nil {
		return err
	}
	if reply.Status != "ok" {
		return fmt.Errorf("a cell failed: %s", reply.Evalue)
	}
	return nil
}

func exchange(ctx context.Context, c wire.Connection, request [][]byte) (reply [][]byte, err error) {
	shell := zmq4.NewDealer(ctx, zmq4.WithDialerRetry(5*time.Millisecond), zmq4.WithDialerMaxRetries(-1),
		zmq4.WithLogger(log.New(io.Discard, "", 0)))
	defer shell.Close()
	network, address := c.Address(wire.Shell)
	if err := shell.Dial(network + "://" + address); err != nil {
		return nil, err
	}
	if err := shell.SendMulti(zmq4.NewMsgFrom(request...)); err != nil {
		return nil, err
	}
	message, err := shell.Recv()
	return message.Frames, err
}

package jupyter

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/loopbook/loopbook/kernel/wire"
)

// A Kernel is a kernel's process and one client's connections to it.
type Kernel struct {
	Connection wire.Connection
	Cmd        *exec.Cmd
	// Started is when the process was about to start, and Answered when its first reply came.
	Started, Answered time.Time

	Shell, Control, IOPub, Stdin *Socket
}

// Start runs argv, as in a kernelspec, with a connection file in dir. It returns
// once the kernel has answered and its IOPub is known to reach us.
func Start(argv, env []string, dir string) (*Kernel, error) {
	c, err := NewConnection()
	if err != nil {
		return nil, err
	}
	file := filepath.Join(dir, "connection.json")
	data, _ := json.Marshal(c) // strings and numbers
	if err := os.WriteFile(file, data, 0o600); err != nil {
		return nil, err
	}
	k := &Kernel{Connection: c, Cmd: exec.Command(argv[0])}
	for _, arg := range argv[1:] {
		k.Cmd.Args = append(k.Cmd.Args, strings.ReplaceAll(arg, "{connection_file}", file))
	}
	k.Cmd.Dir, k.Cmd.Env, k.Started = dir, append(os.Environ(), env...), time.Now()
	if err := k.Cmd.Start(); err != nil {
		return nil, err
	}
	if err := k.connect(); err != nil {
		k.Kill()
		return nil, err
	}
	return k, nil
}

func (k *Kernel) connect() (err error) {
	identity := uuid.NewString()
	if k.Shell, err = Dial(k.Connection, wire.Shell, identity); err != nil {
		return err
	}
	if _, err := k.Shell.Request("kernel_info_request", struct{}{}); err != nil {
		return err
	}
	k.Answered = time.Now()
	for ch, socket := range map[wire.Channel]**Socket{wire.IOPub: &k.IOPub, wire.Control: &k.Control, wire.Stdin: &k.Stdin} {
		if *socket, err = Dial(k.Connection, ch, identity); err != nil {
			return err
		}
	}
	// A kernel that sends no iopub_welcome has to be made to publish something.
	heard := make(chan error, 1)
	go func() {
		_, err := k.IOPub.Receive()
		heard <- err
	}()
	for {
		select {
		case err := <-heard:
			return err
		case <-time.After(time.Millisecond):
			if _, err := k.Shell.Request("kernel_info_request", struct{}{}); err != nil {
				return err
			}
		}
	}
}

// Submit sends a cell, and does not wait for it.
func (k *Kernel) Submit(code string) (id string, err error) {
	return k.Shell.Send("execute_request", nil, map[string]any{
		"code": code, "silent": false, "store_history": true, "user_expressions": struct{}{}, "allow_stdin": true, "stop_on_error": true,
	})
}

// Collect waits for a shell request to end. It returns the reply and all that
// was published for the request, up to and with the idle status.
func (k *Kernel) Collect(id string) (reply *wire.Message, published []*wire.Message, err error) {
	for {
		m, err := k.IOPub.ReceiveChild(id)
		if err != nil {
			return nil, published, err
		}
		if published = append(published, m); m.Header.Type == "status" && bytes.Contains(m.Content, []byte(`"idle"`)) {
			reply, err = k.Shell.ReceiveChild(id)
			return reply, published, err
		}
	}
}

// Shutdown asks the kernel to end, and waits for that.
func (k *Kernel) Shutdown() error {
	defer k.hangUp()
	defer time.AfterFunc(10*time.Second, func() { _ = k.Cmd.Process.Kill() }).Stop()
	_, err := k.Control.Send("shutdown_request", nil, map[string]bool{"restart": false})
	return errors.Join(err, k.Cmd.Wait())
}

// Kill ends the kernel's own process at once.
func (k *Kernel) Kill() {
	_ = k.Cmd.Process.Kill()
	_ = k.Cmd.Wait()
	k.hangUp()
}

func (k *Kernel) hangUp() {
	for _, s := range []*Socket{k.Shell, k.Control, k.IOPub, k.Stdin} {
		if s != nil {
			_ = s.Conn.Close()
		}
	}
}

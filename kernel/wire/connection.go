// Package wire carries Jupyter messages over ZeroMQ: sockets, framing and
// signatures. It knows nothing of what the messages mean.
//
// zmq4's ready-made sockets let one peer stall or crash the rest, so this package
// accepts connections itself. Each has its own zmq4.Conn, one reader that checks
// every frame's length, one writer, and one bounded queue.
package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
)

// A Connection is the contents of the file that Jupyter passes to a kernel.
type Connection struct {
	Transport       string `json:"transport"`
	IP              string `json:"ip"`
	ShellPort       int    `json:"shell_port"`
	ControlPort     int    `json:"control_port"`
	IOPubPort       int    `json:"iopub_port"`
	StdinPort       int    `json:"stdin_port"`
	HeartbeatPort   int    `json:"hb_port"`
	Key             string `json:"key"`
	SignatureScheme string `json:"signature_scheme"`
}

// ReadConnection reads and checks a connection file.
func ReadConnection(path string) (Connection, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Connection{}, fmt.Errorf("cannot read the connection file: %w; Jupyter writes one when it starts the kernel", err)
	}
	c, err := parseConnection(data)
	if err != nil {
		return Connection{}, fmt.Errorf("%s is not a usable connection file: %w; let Jupyter start the kernel, and it writes a good one", path, err)
	}
	return c, nil
}

func parseConnection(data []byte) (Connection, error) {
	file := struct {
		Connection
		// A key that is merely missing must not turn signatures off.
		Key      *string `json:"key"`
		CurveKey string  `json:"curve_secretkey"`
	}{Connection: Connection{Transport: "tcp", IP: "127.0.0.1", SignatureScheme: "hmac-sha256"}}
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &file); err != nil {
		return Connection{}, err
	}
	c := file.Connection
	switch {
	case c.Transport != "tcp" && c.Transport != "ipc":
		return c, fmt.Errorf("its transport is %q, not tcp or ipc", c.Transport)
	case c.IP == "":
		return c, errors.New("its ip is empty")
	case file.CurveKey != "":
		return c, errors.New("it asks for CurveZMQ encryption, which this kernel lacks")
	}
	for _, ch := range channels {
		if port := c.port(ch); port < 1 || port > 65535 {
			return c, fmt.Errorf("its %s_port is missing or not from 1 to 65535", ch)
		}
	}
	if file.Key == nil {
		return c, errors.New("it has no key")
	}
	c.Key = *file.Key
	_, err := NewSession(c)
	return c, err
}

// A Channel is one of a kernel's five sockets.
type Channel string

// The channels, by their names in a connection file.
const (
	Shell     Channel = "shell"
	Control   Channel = "control"
	IOPub     Channel = "iopub"
	Stdin     Channel = "stdin"
	Heartbeat Channel = "hb"
)

// Shell is bound last: a client that reaches it can reach the others.
var channels = []Channel{IOPub, Stdin, Heartbeat, Control, Shell}

func (c Connection) port(ch Channel) int {
	return map[Channel]int{
		Shell: c.ShellPort, Control: c.ControlPort, IOPub: c.IOPubPort, Stdin: c.StdinPort, Heartbeat: c.HeartbeatPort,
	}[ch]
}

// Address returns where ch listens, in the terms of net.Dial.
func (c Connection) Address(ch Channel) (network, address string) {
	port := strconv.Itoa(c.port(ch))
	switch {
	case c.Transport == "ipc":
		return "unix", c.IP + "-" + port
	case c.IP == "*":
		return "tcp", ":" + port
	}
	return "tcp", net.JoinHostPort(c.IP, port)
}

func (c Connection) listen(ch Channel) (net.Listener, error) {
	network, address := c.Address(ch)
	if network == "unix" {
		removeStaleSocket(address)
	}
	l, err := net.Listen(network, address)
	if err != nil {
		return nil, fmt.Errorf("cannot open the %s socket: %w; restart the kernel from Jupyter, or name a free address in the connection file", ch, err)
	}
	return l, nil
}

// removeStaleSocket deletes the socket file that a killed kernel left behind.
func removeStaleSocket(path string) {
	if info, err := os.Lstat(path); err != nil || info.Mode()&os.ModeSocket == 0 {
		return
	}
	if live, err := net.Dial("unix", path); err == nil {
		_ = live.Close()
		return
	}
	_ = os.Remove(path) // if it stays, Listen says so
}

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/loopbook/loopbook/internal/conformance/generator"
	"github.com/loopbook/loopbook/kernel/eval"
)

// Each program has a process of its own: this executable, with childVariable set.
// It reads a job, writes the cells' output to stdout, and a failure to stderr.
const childVariable = "LOOPBOOK_CONFORMANCE_CHILD"

// The child's exit statuses. Go's runtime takes 2.
const (
	statusRefused = 3
	statusFailed  = 4
)

type job struct {
	Cells      []string
	StdoutOnly bool
}

// A stopper passes output on, and presses Stop when a cell asks for that.
type stopper struct {
	out     io.Writer
	session *eval.Session
}

func (s *stopper) Write(p []byte) (int, error) {
	if bytes.Contains(p, []byte(generator.StopLine)) {
		go s.session.Interrupt()
	}
	return s.out.Write(p)
}

// withoutNotices drops the kernel's word on a long wait, which depends on the machine's speed.
type withoutNotices struct{ out io.Writer }

func (w withoutNotices) Write(p []byte) (int, error) {
	if bytes.HasPrefix(p, []byte("After ")) && bytes.Contains(p, []byte(" the cell is still waiting")) {
		return len(p), nil
	}
	return w.out.Write(p)
}

// serveIfChild runs a job and exits, if that is what this process is for.
func serveIfChild() {
	if os.Getenv(childVariable) == "" {
		return
	}
	stdout, stderr := os.Stdout, os.Stderr // a session may replace them
	os.Args = os.Args[:1]
	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		fmt.Fprintln(stderr, "reading the job:", err)
		os.Exit(1)
	}
	output := &stopper{out: stdout}
	config := eval.Config{Stdout: output, Stderr: withoutNotices{stdout}, ReadLine: func(<-chan struct{}) (string, error) { return "", io.EOF }}
	if j.StdoutOnly {
		config.Stderr = io.Discard
	}
	session := eval.New(config)
	output.session = session
	for i, source := range j.Cells {
		failure := session.Run(eval.Cell{Number: i + 1, Source: source}).Failure
		if failure == nil || failure.Name == "interrupted" {
			continue
		}
		if failure.Name == "exit" && strings.HasSuffix(failure.Message, " 0") {
			break
		}
		fmt.Fprintf(stderr, "%s: %s\n%s\n", failure.Name, failure.Message, strings.Join(failure.Traceback, "\n"))
		if failure.Name == "compile error" {
			os.Exit(statusRefused)
		}
		os.Exit(statusFailed)
	}
	os.Exit(0)
}

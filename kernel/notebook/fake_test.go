package notebook

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/loopbook/loopbook/kernel/eval"
	"github.com/loopbook/loopbook/kernel/internal/fake"
	"github.com/loopbook/loopbook/kernel/worker"
	"github.com/loopbook/loopbook/tutorial/display"
)

// TestMain lets the test binary be the worker.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "worker" {
		panic(worker.Serve(func(c eval.Config) worker.Evaluator {
			return &script{Evaluator: fake.New(c), Config: c, stop: make(chan struct{}, 1)}
		}))
	}
	m.Run()
}

// A script evaluates a language in which each line makes one kind of output or
// trouble. Real Go is tried by the command's tests.
type script struct {
	worker.Evaluator
	eval.Config
	stop  chan struct{}
	shown *display.Handle
}

func (s *script) Interrupt() {
	select {
	case s.stop <- struct{}{}:
	default:
	}
}

func (s *script) Run(cell eval.Cell) (outcome eval.Outcome) {
	fail := func(name, message string) eval.Outcome {
		return eval.Outcome{Failure: &eval.Failure{Name: name, Message: message, Traceback: []string{name + ": " + message}}}
	}
	for line := range strings.Lines(cell.Source) {
		switch verb, text, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " "); verb {
		case "print":
			fmt.Fprintln(s.Stdout, text)
		case "warn":
			fmt.Fprintln(s.Stderr, text)
		case "show":
			s.shown = display.Text(text)
		case "update":
			s.shown.Text(text)
		case "clear":
			display.Clear()
		case "clear-on-next":
			display.ClearOnNextOutput()
		case "value":
			outcome.Value = object{"text/plain": text}
		case "passed", "failed", "todo":
			display.Show(display.Bundle{checkMIME: object{"exercise": text, "status": verb, "message": "checked"}})
		case "ask":
			answer, err := s.ReadLine(s.stop)
			fmt.Fprintln(s.Stdout, answer, err)
		case "create":
			file, err := os.OpenFile(strings.Replace(text, "$TMP", os.TempDir(), 1), os.O_CREATE|os.O_EXCL, 0o644)
			if err != nil {
				return fail("panic", err.Error())
			}
			_ = file.Close()
		case "overwrite":
			_ = os.WriteFile(text, []byte("newer"), 0o644) // the test reads it back
		case "panic":
			return fail("panic", text)
		case "spin":
			fake.AwaitCue(os.Getenv(stuckVariable))
			<-s.stop
			return fail("interrupted", "stopped")
		case "hang":
			fake.AwaitCue(os.Getenv(stuckVariable))
			time.Sleep(time.Hour)
		case "die":
			os.Exit(3)
		}
	}
	return outcome
}

const stuckVariable = "TEST_STUCK"

// timeOutWhenStuck makes a time limit run out when a cell spins or hangs, and at
// no other time. It serves one limit at once.
func timeOutWhenStuck(t *testing.T) {
	stuck := fake.NewCue()
	t.Setenv(stuckVariable, stuck.String())
	var expire atomic.Value
	withTimeout = func(ctx context.Context, _ time.Duration, cause error) (context.Context, context.CancelFunc) {
		ctx, cancel := context.WithCancelCause(ctx)
		expire.Store(func() { cancel(cause) })
		return ctx, func() { cancel(nil) }
	}
	go func() {
		for stuck.Give() {
			expire.Load().(func())()
		}
	}()
	t.Cleanup(func() { withTimeout, _ = context.WithTimeoutCause, stuck.Close() })
}

func code(source string, tags ...string) object {
	return object{"cell_type": "code", "source": source, "metadata": object{"tags": tags}}
}

// write saves a notebook in dir. A cell is an object, or the source of a code cell.
func write(t *testing.T, dir, name string, cells ...any) string {
	t.Helper()
	for i, c := range cells {
		if source, ok := c.(string); ok {
			cells[i] = code(source)
		}
	}
	data, err := json.Marshal(object{"nbformat": 4, "cells": cells})
	if err != nil {
		t.Fatal(err)
	}
	return writeText(t, filepath.Join(dir, name), string(data))
}

func writeText(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func equal(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

// Package fake is an evaluator for tests of the kernel and the worker. A cell is
// a list of commands, one a line, each a verb and its text.
package fake

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/loopbook/loopbook/kernel/eval"
	"github.com/loopbook/loopbook/tutorial/display"
)

// An Evaluator runs commands in place of Go.
type Evaluator struct {
	config   eval.Config
	declared []string
	hoard    [][]byte

	mu   sync.Mutex
	stop chan struct{}
}

// New returns an evaluator that writes to config.
func New(config eval.Config) *Evaluator { return &Evaluator{config: config} }

// Run runs the commands of a cell, until one gives it a value or a failure.
func (e *Evaluator) Run(cell eval.Cell) eval.Outcome {
	stop := make(chan struct{})
	e.mu.Lock()
	e.stop = stop
	e.mu.Unlock()
	for line := range strings.SplitSeq(cell.Source, "\n") {
		verb, text, _ := strings.Cut(line, " ")
		if outcome := e.do(verb, text, stop); outcome.Value != nil || outcome.Failure != nil {
			return outcome
		}
		select {
		case <-stop:
			return failed("interrupted", "at "+verb)
		default:
		}
	}
	return eval.Outcome{}
}

func (e *Evaluator) do(verb, text string, stop <-chan struct{}) eval.Outcome {
	number, _ := strconv.Atoi(text)
	switch verb {
	case "value":
		return value(text)
	case "pid":
		return value(strconv.Itoa(os.Getpid()))
	case "fail":
		return failed("panic", text)
	case "print":
		fmt.Fprintln(e.config.Stdout, text)
	case "warn":
		fmt.Fprintln(e.config.Stderr, text)
	case "count":
		e.count(number, stop)
	case "later":
		cue, command, _ := strings.Cut(text, " ")
		go func() {
			AwaitCue(cue)
			e.Run(eval.Cell{Source: command})
		}()
	case "show":
		display.HTML(text).Text(text + " again")
	case "bundle":
		var bundle display.Bundle
		if err := json.Unmarshal([]byte(text), &bundle); err != nil {
			return failed("compile error", err.Error())
		}
		display.Show(bundle)
		return eval.Outcome{Value: bundle}
	case "clear":
		display.Clear()
	case "read":
		line, err := e.config.ReadLine(stop)
		fmt.Fprintln(e.config.Stdout, line, err)
	case "wait":
		<-stop
	case "hang": // deaf to Stop from the moment that it prints
		fmt.Fprintln(e.config.Stdout, text)
		time.Sleep(time.Hour)
	case "declare":
		e.declared = append(e.declared, text)
		e.config.Journal([]eval.Entry{{Key: text, Data: []byte(text)}})
	case "forget":
		e.config.Journal([]eval.Entry{{Key: text}})
	case "who":
		return value(strings.Join(e.declared, " "))
	default:
		return e.misbehave(verb, text, number)
	}
	return eval.Outcome{}
}

// misbehave has the commands that reach past the evaluator, to the process.
func (e *Evaluator) misbehave(verb, text string, number int) eval.Outcome {
	switch verb {
	case "shell":
		cmd := exec.Command("sh", "-c", text)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		if err := cmd.Run(); err != nil {
			return failed("exit", err.Error())
		}
	case "start": // this program again, with the words of text
		self, _ := os.Executable()
		if err := exec.Command(self, strings.Fields(text)...).Start(); err != nil {
			return failed("exit", err.Error())
		}
	case "raw":
		_, _ = io.WriteString(os.Stderr, text+"\n")
	case "unlock":
		new(sync.Mutex).Unlock()
	case "exit":
		os.Exit(number)
	case "hoard":
		for range number {
			e.hoard = append(e.hoard, make([]byte, 1<<20))
		}
	case "huge":
		return value(strings.Repeat("x", number<<20))
	case "":
	default:
		return failed("compile error", "no such command")
	}
	return eval.Outcome{}
}

func (e *Evaluator) count(n int, stop <-chan struct{}) {
	for i := range n {
		select {
		case <-stop:
			return
		default:
			fmt.Fprintln(e.config.Stdout, i)
		}
	}
}

func value(text string) eval.Outcome { return eval.Outcome{Value: map[string]any{"text/plain": text}} }

func failed(name, message string) eval.Outcome {
	return eval.Outcome{Failure: &eval.Failure{Name: name, Message: message, Traceback: []string{name + ": " + message}}}
}

// Interrupt ends the running cell after its current command.
func (e *Evaluator) Interrupt() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.stop != nil {
		close(e.stop)
		e.stop = nil
	}
}

// Restore takes names that begin with "var" as variables, and dies of "poison".
func (e *Evaluator) Restore(entries []eval.Entry) (lostVariables []string) {
	for _, entry := range entries {
		switch name := string(entry.Data); {
		case name == "poison":
			panic("poisoned")
		case strings.HasPrefix(name, "var"):
			lostVariables = append(lostVariables, name)
			e.config.Journal([]eval.Entry{{Key: name}})
		default:
			e.declared = append(e.declared, name)
		}
	}
	return lostVariables
}

// Complete offers the declared names that begin with the word before the cursor.
func (e *Evaluator) Complete(source string, cursor int) eval.Completion {
	c := eval.Completion{Start: strings.LastIndex(source[:cursor], " ") + 1, End: cursor}
	for _, name := range e.declared {
		if strings.HasPrefix(name, source[c.Start:cursor]) {
			c.Matches = append(c.Matches, eval.Match{Text: name, Kind: "function"})
		}
	}
	return c
}

// Inspect returns the text before the cursor, and panics if that is "panic".
func (e *Evaluator) Inspect(source string, cursor int) (text string, found bool) {
	if source[:cursor] == "panic" {
		panic(source)
	}
	return source[:cursor], cursor > 0
}

// IsComplete wants more after an opening brace.
func (e *Evaluator) IsComplete(source string) (state eval.Completeness, indent string) {
	if strings.HasSuffix(source, "{") {
		return eval.Incomplete, "\t"
	}
	return eval.Complete, ""
}

// Warm has nothing to prepare.
func (e *Evaluator) Warm() {}

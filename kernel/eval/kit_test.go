package eval_test

import (
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/loopbook/loopbook/kernel/eval"
)

type stream struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *stream) take() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.text.Reset()
	return s.text.String()
}

type notebook struct {
	*eval.Session
	t              testing.TB
	stdout, stderr stream
	cells          int
	journal        []eval.Entry
}

func newNotebook(t testing.TB) *notebook {
	n := &notebook{t: t}
	n.Session = eval.New(eval.Config{
		Stdout: &n.stdout, Stderr: &n.stderr,
		ReadLine: func(<-chan struct{}) (string, error) { return "", io.EOF },
		Journal:  func(entries []eval.Entry) { n.journal = append(n.journal, entries...) },
	})
	return n
}

func (n *notebook) run(source string) eval.Outcome {
	n.cells++
	return n.Run(eval.Cell{Number: n.cells, Source: source})
}

// screen runs a cell and returns all that a learner would see.
func (n *notebook) screen(source string) string {
	outcome := n.run(source)
	text := n.stdout.take() + n.stderr.take()
	if outcome.Failure != nil {
		text += strings.Join(outcome.Failure.Traceback, "\n")
	} else if outcome.Value != nil {
		text += outcome.Value["text/plain"].(string)
	}
	return strings.TrimSuffix(text, "\n")
}

package eval

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/loopbook/loopbook/kernel/rt"
)

var (
	crashLine = regexp.MustCompile(`(?m)^(panic|fatal error): (.*)$`)
	cellLine  = regexp.MustCompile(`(In\[[\d ]+\]):(\d+)`)
)

// explainExit sums up what the program has already printed.
func (c *change) explainExit(stderr string, exit error, isTest bool) *Failure {
	if _, report, raced := strings.Cut(stderr, "WARNING: DATA RACE"); raced {
		accesses, _, _ := strings.Cut(report, "\nGoroutine ")
		return c.withLines(plainFailure("data race", "goroutines used the same memory with nothing to order them, and one wrote to it"), accesses)
	}
	if crash := crashLine.FindStringSubmatchIndex(stderr); crash != nil && strings.Contains(stderr[crash[1]:], "\ngoroutine ") {
		return c.withLines(plainFailure(stderr[crash[2]:crash[3]], stderr[crash[4]:crash[5]]), stderr[crash[1]:])
	}
	if isTest {
		return plainFailure("FAIL", exit.Error())
	}
	return plainFailure(string(rt.Exited), exit.Error())
}

// withLines adds the text of the cells' lines that report names.
func (c *change) withLines(failure *Failure, report string) *Failure {
	var trace rt.Trace
	for _, found := range cellLine.FindAllStringSubmatch(report, -1) {
		number, _ := strconv.Atoi(found[2])
		for _, p := range c.checked.pieces {
			if i := number - p.origin.firstLine; p.origin.name == found[1] && i >= 0 && i < len(p.origin.lineStarts) {
				if at, _ := p.origin.locate(p.origin.lineStarts[i]); !slices.Contains(trace, rt.Call{Position: at}) {
					trace = append(trace, rt.Call{Position: at})
				}
				break
			}
		}
	}
	if trace != nil {
		failure.Traceback = append(failure.Traceback, strings.Split("\n"+trace.String(), "\n")...)
	}
	return failure
}

// lastWords keeps the end of a program's stderr, where a crash is.
type lastWords struct {
	mu   sync.Mutex
	text []byte
}

func (w *lastWords) Write(p []byte) (int, error) {
	const most = 1 << 20
	w.mu.Lock()
	defer w.mu.Unlock()
	w.text = append(w.text[max(0, len(w.text)-most):], p...)
	return len(p), nil
}

func (w *lastWords) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return string(w.text)
}

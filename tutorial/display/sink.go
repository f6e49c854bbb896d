package display

import (
	"fmt"
	"strings"
	"sync/atomic"
)

// A Sink takes outputs to a front end. It must be safe for concurrent use.
type Sink interface {
	// Show adds an output, which id names from then on.
	Show(id string, b Bundle)
	// Update replaces the output named id.
	Update(id string, b Bundle)
	// Clear removes the current cell's output: with wait, once more arrives.
	Clear(wait bool)
}

var sink atomic.Pointer[Sink]

// SetSink sends all later output to s, and returns the sink that it replaces.
// A kernel calls it once. With nil, plain text goes to stdout.
func SetSink(s Sink) (previous Sink) {
	if old := sink.Swap(&s); old != nil {
		return *old
	}
	return nil
}

func currentSink() Sink {
	if s := sink.Load(); s != nil && *s != nil {
		return *s
	}
	return stdoutSink{}
}

// stdoutSink cannot take back what it printed, so an update is one more line.
type stdoutSink struct{}

func (stdoutSink) Show(_ string, b Bundle) {
	if text := fmt.Sprint(b["text/plain"]); text != "" {
		fmt.Println(strings.TrimSuffix(text, "\n"))
	}
}

func (s stdoutSink) Update(id string, b Bundle) { s.Show(id, b) }

func (stdoutSink) Clear(bool) {}

package standalone

import (
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/stdout"
	"github.com/loopbook/loopbook/internal/trace"
)

// listeners are the traces of the runs in progress. They share one tap, since runs may end in any order.
type listeners struct {
	mu     sync.Mutex // for changes
	tap    atomic.Pointer[stdout.Tap]
	traces atomic.Pointer[[]*trace.Trace]
}

// Tap is a [host.Tapper]'s. Where there is no host, only traces ask for it.
func (l *listeners) Tap(w io.Writer, _ bool) (restore func()) {
	tr, isTrace := w.(*trace.Trace)
	if !isTrace || trace.HasLateWriter(tr) {
		return func() {}
	}
	l.change(func(all []*trace.Trace) []*trace.Trace { return append(all, tr) })
	return func() {
		l.change(func(all []*trace.Trace) []*trace.Trace {
			i := slices.Index(all, tr)
			return slices.Delete(all, i, i+1)
		})
	}
}

func (l *listeners) change(edit func([]*trace.Trace) []*trace.Trace) {
	l.flush()
	l.mu.Lock()
	defer l.mu.Unlock()
	traces := edit(slices.Clone(l.all()))
	l.traces.Store(&traces)
	switch tap := l.tap.Load(); {
	case tap != nil && len(traces) == 0:
		l.tap.Swap(nil).Close()
	case tap == nil && len(traces) > 0:
		tap, err := stdout.Open(l, false)
		if err != nil {
			host.Warnings.Warn(err.Error())
		}
		l.tap.Store(tap)
	}
}

func (l *listeners) all() []*trace.Trace {
	if traces := l.traces.Load(); traces != nil {
		return *traces
	}
	return nil
}

func (l *listeners) flush() {
	if tap := l.tap.Load(); tap != nil {
		tap.Flush()
	}
}

func (l *listeners) Write(text []byte) (int, error) {
	for _, tr := range l.all() {
		trace.WriteLate(tr, text)
	}
	return len(text), nil
}

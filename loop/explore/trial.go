package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"sync"
	"time"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// maxOutput is how many bytes of a run's output are kept.
const maxOutput = 32 << 10

// runBudget bounds one run of the program.
var runBudget = host.Budget{Steps: 10_000_000, Wait: 5 * time.Second}

// A trial is one run of the program.
type trial struct {
	calls  []call
	output string
	err    error
}

func (t trial) schedule() Schedule {
	s := make(Schedule, len(t.calls))
	for i, c := range t.calls {
		s[i] = c.latency
	}
	return s
}

// repeats reports whether t, which had the same latencies as first, did the same.
func (t trial) repeats(first trial) bool {
	return t.output == first.output && len(t.calls) == len(first.calls) && fmt.Sprint(t.err) == fmt.Sprint(first.err)
}

// try runs the program once.
func (x *explorer) try(latency func(call int) time.Duration, opts ...loop.Option) trial {
	d, ended := &dealer{latency: latency}, make(chan ending, 1)
	err := host.Steps.Spend(runBudget, func(ctx context.Context) {
		if host.Influences != nil {
			defer host.Influences.Watch(x.influences.note)()
		}
		ended <- run(x.program, append(opts, d.install, loop.WithContext(ctx)))
	})
	if _, overrun := errors.AsType[*host.Overrun](err); overrun {
		err, x.endless = phrase.Errorf("the run did not end: it was %w", err), true
	} else if err == nil {
		e := <-ended
		err, x.report.warning = e.err, cmp.Or(e.warning, x.report.warning)
	}
	x.tap.Flush()
	return trial{d.dealt(), x.output.take(), err}
}

// An ending is what a run that was not cut short came to.
type ending struct {
	err     error
	warning string
}

func run(program loop.Coro, opts []loop.Option) (e ending) {
	var unretrieved error
	warn := func(message string, err error) {
		switch {
		case err == nil:
			e.warning = message
		case unretrieved == nil:
			unretrieved = phrase.Errorf("a task failed, and nobody retrieved its error: %w", err)
		}
	}
	if e.err = loop.Run(program, append(opts, loop.SlowAfter(0), loop.OnWarning(warn))...); e.err == nil {
		e.err = unretrieved
	}
	return e
}

// A transcript collects what a run prints. Of a long output it keeps the start
// and a checksum, so that outputs which differ late still count as two orders.
type transcript struct {
	mu     sync.Mutex
	kept   []byte
	excess int
	sum    uint32
}

func (t *transcript) Write(text []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	n := min(len(text), maxOutput-len(t.kept))
	t.kept = append(t.kept, text[:n]...)
	if n < len(text) {
		t.excess, t.sum = t.excess+len(text)-n, crc32.Update(t.sum, crc32.IEEETable, text[n:])
	}
	return len(text), nil
}

func (t *transcript) take() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := string(t.kept)
	if t.excess > 0 {
		text += fmt.Sprintf("\n… and %d more bytes, with checksum %08x", t.excess, t.sum)
	}
	t.kept, t.excess, t.sum = t.kept[:0], 0, 0
	return text
}

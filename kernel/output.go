package kernel

import (
	"sync"
	"time"

	"github.com/loopbook/loopbook/kernel/wire"
	"github.com/loopbook/loopbook/kernel/worker"
	"github.com/loopbook/loopbook/tutorial/display"
)

// Output waits for company before it is published. A browser pays for each
// message, so the wait grows while the output keeps coming.
const (
	shortestDelay = 5 * time.Millisecond
	longestDelay  = 200 * time.Millisecond
)

// A publisher sends a batch to the front ends. It may wait for them.
type publisher interface{ publish([]item) }

// iopub publishes on behalf of one cell, and stops waiting once that is stopped.
type iopub struct {
	server  *wire.Server
	request *wire.Message
	stopped <-chan struct{}
}

func (p iopub) publish(items []item) {
	for _, it := range items {
		p.server.WaitForSubscribers(p.stopped)
		p.server.Publish(p.request, it.kind, it.content())
	}
}

// A cellOutput coalesces and caps the output of one cell. It implements worker.Output.
type cellOutput struct {
	publisher publisher

	mu        sync.Mutex
	batch     batch
	compactAt int // the batch's weight at which it is next compacted
	allowance allowance
	excerpt   excerpt
	partial   map[string]string // by stream, the first bytes of a character
	timer     *time.Timer       // nil while nothing waits
	delay     time.Duration
	published time.Time
}

func newCellOutput(p publisher, limit int) *cellOutput {
	return &cellOutput{publisher: p, allowance: allowance{limit: limit}, partial: map[string]string{}}
}

func (o *cellOutput) Stream(name, text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	text, o.partial[name] = splitPartial(o.partial[name] + text)
	o.addText(name, text)
	o.schedule()
}

func (o *cellOutput) addText(name, text string) {
	if text != "" {
		o.add(item{kind: streamMessage, name: name, text: []byte(text)})
	}
}

func (o *cellOutput) Show(id string, b display.Bundle) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.add(item{kind: displayMessage, name: id, bundle: b, size: sizeOf(object(b))})
	o.schedule()
}

// add takes text or a display. The one that passes the limit replaces the cell's
// output with a notice and the beginning: below a flood nobody would find the notice.
func (o *cellOutput) add(it item) {
	o.excerpt.add(it)
	switch {
	case o.allowance.exceeded != "":
	case o.allowance.take(it):
		o.batch.add(it)
	default:
		o.excerpt.headClosed = true
		o.batch.add(item{kind: clearMessage})
		o.batch.addText(worker.Stderr, o.allowance.notice())
		for _, first := range o.excerpt.head {
			o.batch.add(first)
		}
		o.batch.compact()
	}
}

// Update costs no allowance: it adds nothing to the screen.
func (o *cellOutput) Update(id string, b display.Bundle) {
	o.mu.Lock()
	defer o.mu.Unlock()
	it := item{kind: updateMessage, name: id, bundle: b, size: sizeOf(object(b))}
	o.excerpt.update(it)
	o.batch.add(it)
	o.schedule()
}

// Clear renews the allowance, so an animation can run for ever.
func (o *cellOutput) Clear(wait bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.allowance, o.excerpt = allowance{limit: o.allowance.limit}, excerpt{}
	o.batch.add(item{kind: clearMessage, wait: wait})
	o.schedule()
}

// schedule follows each change to the batch.
func (o *cellOutput) schedule() {
	if o.batch.flooded() && o.batch.weight() > o.compactAt {
		o.batch.compact()
		o.compactAt = 2 * o.batch.weight()
	}
	if o.timer != nil || len(o.batch.items) == 0 {
		return
	}
	if time.Since(o.published) < max(o.delay/2, shortestDelay) {
		o.delay = min(2*o.delay, longestDelay)
	} else {
		o.delay = shortestDelay
	}
	o.timer = time.AfterFunc(o.delay, o.flush)
}

// flush publishes what is waiting.
func (o *cellOutput) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.timer != nil {
		o.timer.Stop()
	}
	if o.compactAt > 0 {
		o.batch.compact()
	}
	o.publisher.publish(o.batch.items)
	o.batch, o.compactAt, o.timer, o.published = batch{}, 0, nil, time.Now()
}

// finish publishes all that the cell has written. Its goroutines may write more.
func (o *cellOutput) finish() {
	o.mu.Lock()
	for name, partial := range o.partial {
		o.addText(name, partial)
	}
	clear(o.partial)
	if summary := o.excerpt.summary(); o.allowance.exceeded != "" && summary != "" {
		o.batch.addText(worker.Stderr, summary)
	}
	o.mu.Unlock()
	o.flush()
}

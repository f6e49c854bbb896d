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
	noticed   bool              // that the allowance is used up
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
	if text == "" {
		return
	}
	if shown := o.allowance.takeText(name, text); shown != "" {
		o.batch.addText(name, shown)
	}
}

func (o *cellOutput) Show(id string, b display.Bundle) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if size := sizeOf(object(b)); o.allowance.takeDisplay(size) {
		o.batch.add(item{kind: displayMessage, name: id, bundle: b, size: size})
	}
	o.schedule()
}

// Update costs no allowance: it adds nothing to the screen.
func (o *cellOutput) Update(id string, b display.Bundle) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.batch.add(item{kind: updateMessage, name: id, bundle: b, size: sizeOf(object(b))})
	o.schedule()
}

// Clear renews the allowance, so an animation can run for ever.
func (o *cellOutput) Clear(wait bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.allowance, o.noticed = allowance{limit: o.allowance.limit}, false
	o.batch.add(item{kind: clearMessage, wait: wait})
	o.schedule()
}

// schedule follows each change to the batch.
func (o *cellOutput) schedule() {
	if o.allowance.exceeded != "" && !o.noticed {
		o.noticed = true
		o.batch.addText(worker.Stderr, o.allowance.notice())
	}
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
	if summary := o.allowance.takeSummary(); summary != "" {
		o.batch.addText(worker.Stderr, summary)
	}
	o.mu.Unlock()
	o.flush()
}

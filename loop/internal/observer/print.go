package observer

import (
	"slices"

	"github.com/loopbook/loopbook/internal/goroutine"
	"github.com/loopbook/loopbook/internal/trace"
)

// Listen copies printed lines to the traces until stop is called.
func (o *Observer) Listen() (stop func()) {
	var stops []func()
	for _, tr := range o.traces {
		stops = append(stops, trace.Attend(tr, o.loop.Now, o.printer))
	}
	return func() {
		for _, stop := range slices.Backward(stops) {
			stop()
		}
	}
}

// Thread credits what the calling goroutine prints to c, until stop is called.
// It is for a goroutine outside the loop.
func (o *Observer) Thread(c trace.Cause) (stop func()) {
	id := goroutine.ID()
	o.threads.Store(id, c)
	return func() { o.threads.Delete(id) }
}

// printer is a [trace.Printer].
func (o *Observer) printer(late bool) (other trace.Cause, running bool) {
	if !late {
		if o.loop.Inside() {
			return trace.Cause{}, true
		}
		if c, found := o.threads.Load(goroutine.ID()); found {
			return c.(trace.Cause), false
		}
		if !goroutine.IsGenerator() {
			return trace.Cause{Kind: trace.ByOutside}, false
		}
	}
	// The text, or the generator, is the running task's if nobody else is at work.
	return trace.Cause{}, !o.loop.Expecting()
}

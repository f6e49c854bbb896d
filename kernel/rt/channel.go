package rt

import (
	"reflect"
	"unsafe"

	"github.com/loopbook/loopbook/kernel/rt/forge"
)

// A Channel makes the helpers for channels of one layout. Unlike yaegi's own
// operations, they can be stopped and can be shared by goroutines.
// Each ends a stopped goroutine both before and after its work: what lets it go on
// may be a deferred call that Stop has run, such as a producer's close.
type Channel struct{ Layout reflect.Type }

// Make is make(chan T, size).
func (c Channel) Make(size int) unsafe.Pointer {
	if size < 0 {
		_ = make(chan int, size)
	}
	return reflect.MakeChan(c.Layout, size).UnsafePointer()
}

// Send is ch <- *value.
func (c Channel) Send(ch, value unsafe.Pointer) {
	t := currentThread()
	t.exitIfStopped()
	defer t.exitIfStopped() // also in place of the panic, if Stop has closed ch
	channel, v := forge.Retype(ch, c.Layout), forge.At(c.Layout.Elem(), value)
	if !channel.TrySend(v) {
		t.wait([]reflect.SelectCase{{Dir: reflect.SelectSend, Chan: channel, Send: v}})
	}
}

// Receive is *dst, ok = <-ch.
func (c Channel) Receive(ch, dst unsafe.Pointer) (ok bool) {
	t, channel := currentThread(), forge.Retype(ch, c.Layout)
	t.exitIfStopped()
	v, ok := channel.TryRecv()
	if !v.IsValid() {
		_, v, ok = t.wait([]reflect.SelectCase{{Dir: reflect.SelectRecv, Chan: channel}})
	}
	t.exitIfStopped()
	forge.Store(dst, v)
	return ok
}

// Close is close(ch).
func Close(ch chan struct{}) { close(ch) }

// A Case is one case of a select statement.
type Case struct {
	Channel
	Sends bool
}

// Select returns a helper for a select statement. It takes each case's channel,
// followed by the value if it sends. It returns the chosen case or -1, whether a
// value was received, and a value for each case that receives.
func Select(cases []Case, blocks bool) func([]reflect.Value) []reflect.Value {
	return func(args []reflect.Value) []reflect.Value {
		t := currentThread()
		t.exitIfStopped()
		defer t.exitIfStopped()
		ready := make([]reflect.SelectCase, len(cases), len(cases)+1)
		for i, c := range cases {
			ready[i], args = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: args[0]}, args[1:]
			if c.Sends {
				ready[i].Dir, ready[i].Send, args = reflect.SelectSend, args[0], args[1:]
			}
		}
		chosen, received, ok := reflect.Select(append(ready, reflect.SelectCase{Dir: reflect.SelectDefault}))
		if chosen == len(cases) {
			if chosen = -1; blocks {
				chosen, received, ok = t.wait(ready)
			}
		}
		return Selected(cases, chosen, received, ok)
	}
}

// Selected returns the results of a select's helper.
func Selected(cases []Case, chosen int, received reflect.Value, ok bool) []reflect.Value {
	results := append(make([]reflect.Value, 0, 2+len(cases)), reflect.ValueOf(chosen), reflect.ValueOf(ok))
	for i, c := range cases {
		if !c.Sends && i == chosen {
			results = append(results, received)
		} else if !c.Sends {
			results = append(results, reflect.Zero(c.Layout.Elem()))
		}
	}
	return results
}

// wait is a blocking select that Stop ends.
func (t *thread) wait(cases []reflect.SelectCase) (chosen int, received reflect.Value, ok bool) {
	defer wakings.Add(1)
	chosen, received, ok = reflect.Select(append(cases, reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(t.stoppedIn(cases))}))
	if chosen == len(cases) {
		t.exit()
	}
	return chosen, received, ok
}

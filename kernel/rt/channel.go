package rt

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/loopbook/loopbook/kernel/rt/forge"
)

// A Channel makes the helpers for channels of one layout. Unlike yaegi's own
// operations, they can be stopped and can be shared by goroutines.
type Channel struct {
	Layout reflect.Type
	Timed  bool // its values are times, so a timer may be what sends them
}

// Make is make(chan T, size).
func (c Channel) Make(size int) unsafe.Pointer {
	if size < 0 {
		_ = make(chan int, size)
	}
	return reflect.MakeChan(c.Layout, size).UnsafePointer()
}

// Send is ch <- *value.
func (c Channel) Send(ch, value unsafe.Pointer) {
	channel, v := forge.Retype(ch, c.Layout), forge.At(c.Layout.Elem(), value)
	if !channel.TrySend(v) {
		wait([]reflect.SelectCase{{Dir: reflect.SelectSend, Chan: channel, Send: v}}, false)
	}
}

// Receive is *dst, ok = <-ch.
func (c Channel) Receive(ch, dst unsafe.Pointer) (ok bool) {
	channel := forge.Retype(ch, c.Layout)
	v, ok := channel.TryRecv()
	if !v.IsValid() {
		_, v, ok = wait([]reflect.SelectCase{{Dir: reflect.SelectRecv, Chan: channel}}, c.Timed && ch != nil)
	}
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
		ready, timed := make([]reflect.SelectCase, len(cases), len(cases)+1), false
		for i, c := range cases {
			ready[i], args = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: args[0]}, args[1:]
			timed = timed || c.Timed && !ready[i].Chan.IsNil()
			if c.Sends {
				ready[i].Dir, ready[i].Send, args = reflect.SelectSend, args[0], args[1:]
			}
		}
		chosen, received, ok := reflect.Select(append(ready, reflect.SelectCase{Dir: reflect.SelectDefault}))
		if chosen == len(cases) {
			if chosen = -1; blocks {
				chosen, received, ok = wait(ready, timed)
			}
		}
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
}

// wait is a blocking select that Stop ends.
func wait(cases []reflect.SelectCase, timed bool) (chosen int, received reflect.Value, ok bool) {
	t := currentThread()
	cases = append(cases, reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(t.scope.stopped)})
	if block := func() { chosen, received, ok = reflect.Select(cases) }; timed {
		block()
	} else {
		park(block)
	}
	if chosen == len(cases)-1 {
		t.exit()
	}
	return chosen, received, ok
}

func sleep(d time.Duration) {
	t := currentThread()
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-t.scope.stopped:
		t.exit()
	}
}

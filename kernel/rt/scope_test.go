package rt

import (
	"context"
	"reflect"
	"runtime/pprof"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"
)

var signalsOnly = Channel{reflect.TypeFor[chan struct{}]()}

func receive[C ~chan struct{} | ~<-chan struct{}](c C) {
	signalsOnly.Receive(reflect.ValueOf(c).UnsafePointer(), unsafe.Pointer(new(struct{})))
}

func TestNothingGoesOnAfterAnothersDeferredCall(t *testing.T) {
	for name, prepare := range map[string]func() (wait, release func()){
		"close": func() (wait, release func()) {
			c := make(chan struct{})
			return func() { receive(c) }, func() { Close(c) }
		},
		"select": func() (wait, release func()) {
			c := make(chan struct{})
			return func() { Select([]Case{{Channel: signalsOnly}}, true)([]reflect.Value{reflect.ValueOf(c)}) }, func() { Close(c) }
		},
		"Done": func() (wait, release func()) {
			wg := new(sync.WaitGroup)
			wg.Add(1)
			return func() { waitGroup(wg) }, func() { leaveGroup(wg) }
		},
		"Unlock": func() (wait, release func()) {
			mu := new(sync.Mutex)
			mu.Lock()
			return func() { lockMutex(mu) }, func() { unlockMutex(mu) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			for range 100 {
				wait, release := prepare()
				scope, ranOn := NewScope(), false
				scope.Run(func() {
					Go(func() {
						defer release()
						scope.Interrupt()
					})
					wait()
					ranOn = true
				})
				if ranOn {
					t.Fatal("the cell ran on")
				}
			}
		})
	}
}

func TestProfileLabelsKeepTheScope(t *testing.T) {
	mustEnd(t, string(Interrupted), func() {
		scope := currentThread().scope
		withLabels(context.Background(), pprof.Labels("key", "value"), func(context.Context) {
			var profile strings.Builder
			if _ = pprof.Lookup("goroutine").WriteTo(&profile, 1); !strings.Contains(profile.String(), `"key":"value"`) {
				t.Error("the profile lacks the label")
			}
			scope.Interrupt()
			sleep(0)
			t.Error("the cell ran on")
		})
	})
}

func TestAnExitRunsOnlyReleases(t *testing.T) {
	var released, other atomic.Bool
	mustEnd(t, "exit status 3", func() {
		Guard(func(d *Defers) {
			(&DeferStatement{Releases: true}).Defer(unsafe.Pointer(d), func() { released.Store(true) })
			new(DeferStatement).Defer(unsafe.Pointer(d), func() { other.Store(true) })
			exit(3)
		})
	})
	if !released.Load() || other.Load() {
		t.Errorf("the release ran: %v; the other call ran: %v", released.Load(), other.Load())
	}
}

func TestATimerCountsAsAGoroutineUntilItHasRun(t *testing.T) {
	var timer *time.Timer
	scope, ran := NewScope(), make(chan struct{})
	scope.Run(func() { timer = afterFunc(time.Hour, func() { ran <- struct{}{} }) })
	if !scope.HasGoroutines() {
		t.Error("a pending callback does not count")
	}
	for range 2 {
		timer.Reset(0)
		yieldUntil(func() bool { return scope.goroutines.Load() == 1 })
		if !scope.HasGoroutines() {
			t.Error("a running callback does not count")
		}
		<-ran
		yieldUntil(func() bool { return !scope.HasGoroutines() })
	}
}

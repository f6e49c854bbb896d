package probe

import (
	"context"
	"io"
	"math"
	"reflect"
	"sync"
	"time"
	"unsafe"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// models has what a run calls in place of a library's function, by its full name.
// Each takes the calling goroutine first. Sleep and Once are routed by package rt.
var models = map[string]any{
	"(*sync.Mutex).Lock":       func(g *sim.G, m *sync.Mutex) { g.Lock(notNil(m)) },
	"(*sync.Mutex).Unlock":     func(g *sim.G, m *sync.Mutex) { g.Unlock(notNil(m)) },
	"(*sync.Mutex).TryLock":    func(g *sim.G, m *sync.Mutex) bool { return g.TryLock(notNil(m), false) },
	"(*sync.RWMutex).Lock":     func(g *sim.G, m *sync.RWMutex) { g.Lock(notNil(m)) },
	"(*sync.RWMutex).Unlock":   func(g *sim.G, m *sync.RWMutex) { g.Unlock(notNil(m)) },
	"(*sync.RWMutex).TryLock":  func(g *sim.G, m *sync.RWMutex) bool { return g.TryLock(notNil(m), false) },
	"(*sync.RWMutex).TryRLock": func(g *sim.G, m *sync.RWMutex) bool { return g.TryLock(notNil(m), true) },
	"(*sync.RWMutex).RLock":    func(g *sim.G, m *sync.RWMutex) { g.RLock(notNil(m)) },
	"(*sync.RWMutex).RUnlock":  func(g *sim.G, m *sync.RWMutex) { g.RUnlock(notNil(m)) },
	"(*sync.rlocker).Lock":     (*sim.G).RLock,
	"(*sync.rlocker).Unlock":   (*sim.G).RUnlock,
	"(*sync.WaitGroup).Add":    func(g *sim.G, wg *sync.WaitGroup, n int) { g.Add(notNil(wg), n, machine.Counter) },
	"(*sync.WaitGroup).Done":   func(g *sim.G, wg *sync.WaitGroup) { g.Add(notNil(wg), -1, machine.Counter) },
	"(*sync.WaitGroup).Wait":   func(g *sim.G, wg *sync.WaitGroup) { g.Wait(notNil(wg), machine.Counter) },
	"(*sync.WaitGroup).Go":     goInGroup,
	"(*sync.Cond).Wait":        waitCond,
	"(*sync.Cond).Signal":      func(g *sim.G, c *sync.Cond) { g.Signal(c, false) },
	"(*sync.Cond).Broadcast":   func(g *sim.G, c *sync.Cond) { g.Signal(c, true) },
	"(*sync.Pool).Put":         (*sim.G).Put,
	"(*sync.Pool).Get":         getFromPool,
	"(*sync.Map).Range":        rangeOverMap,

	"runtime.Gosched":      (*sim.G).Yield,
	"runtime.GC":           (*sim.G).Yield,
	"runtime.NumGoroutine": (*sim.G).Alive,

	"time.Now":       (*sim.G).Now,
	"time.Since":     func(g *sim.G, t time.Time) time.Duration { return g.Now().Sub(t) },
	"time.Until":     func(g *sim.G, t time.Time) time.Duration { return t.Sub(g.Now()) },
	"time.After":     func(g *sim.G, d time.Duration) <-chan time.Time { return g.NewTimer(nil, d, false) },
	"time.Tick":      tick,
	"time.NewTimer":  newTimer,
	"time.NewTicker": newTicker,
	"time.AfterFunc": afterFunc,
	"(*time.Timer).Stop": func(g *sim.G, t *time.Timer) bool {
		active, known := g.ResetTimer(unsafe.Pointer(notNil(t)), false, 0, false)
		return active || !known && t.Stop()
	},
	"(*time.Timer).Reset": func(g *sim.G, t *time.Timer, d time.Duration) bool {
		active, known := g.ResetTimer(unsafe.Pointer(notNil(t)), true, d, false)
		return active || !known && t.Reset(d)
	},
	"(*time.Ticker).Stop": func(g *sim.G, t *time.Ticker) {
		if _, known := g.ResetTimer(unsafe.Pointer(notNil(t)), false, 0, true); !known {
			t.Stop()
		}
	},
	"(*time.Ticker).Reset": func(g *sim.G, t *time.Ticker, d time.Duration) {
		if d <= 0 {
			t.Reset(d) // panics
		} else if _, known := g.ResetTimer(unsafe.Pointer(notNil(t)), true, d, true); !known {
			t.Reset(d)
		}
	},

	"context.WithCancel": func(g *sim.G, parent context.Context) (context.Context, context.CancelFunc) {
		return withoutCause(g.WithCancel(parent, nil, nil))
	},
	"context.WithCancelCause": func(g *sim.G, parent context.Context) (context.Context, context.CancelCauseFunc) {
		return g.WithCancel(parent, nil, nil)
	},
	"context.WithDeadline": func(g *sim.G, parent context.Context, at time.Time) (context.Context, context.CancelFunc) {
		return withoutCause(g.WithCancel(parent, &at, nil))
	},
	"context.WithDeadlineCause": func(g *sim.G, parent context.Context, at time.Time, cause error) (context.Context, context.CancelFunc) {
		return withoutCause(g.WithCancel(parent, &at, cause))
	},
	"context.WithTimeout": func(g *sim.G, parent context.Context, d time.Duration) (context.Context, context.CancelFunc) {
		return withoutCause(g.WithCancel(parent, new(g.Now().Add(d)), nil))
	},
	"context.WithTimeoutCause": func(g *sim.G, parent context.Context, d time.Duration, cause error) (context.Context, context.CancelFunc) {
		return withoutCause(g.WithCancel(parent, new(g.Now().Add(d)), cause))
	},
	"context.Cause": func(g *sim.G, ctx context.Context) error {
		g.Observe(ctx)
		return context.Cause(ctx)
	},
	"context.AfterFunc": func(g *sim.G, ctx context.Context, f func()) func() bool {
		return g.AfterContext(ctx, host.Code.FuncName(f), func(*sim.G) { f() })
	},

	"io.Pipe":                         newPipe,
	"(*io.PipeReader).Read":           func(_ *sim.G, r *io.PipeReader, b []byte) (int, error) { return pipeReader{r}.Read(b) },
	"(*io.PipeReader).Close":          func(_ *sim.G, r *io.PipeReader) error { return pipeReader{r}.Close() },
	"(*io.PipeReader).CloseWithError": func(_ *sim.G, r *io.PipeReader, err error) error { return pipeReader{r}.CloseWithError(err) },
	"(*io.PipeWriter).Write":          func(_ *sim.G, w *io.PipeWriter, b []byte) (int, error) { return pipeWriter{w}.Write(b) },
	"(*io.PipeWriter).Close":          func(_ *sim.G, w *io.PipeWriter) error { return pipeWriter{w}.Close() },
	"(*io.PipeWriter).CloseWithError": func(_ *sim.G, w *io.PipeWriter, err error) error { return pipeWriter{w}.CloseWithError(err) },

	"reflect.Select":        reflectSelect,
	"(reflect.Value).Close": func(g *sim.G, ch reflect.Value) { g.Close(bothWays(ch)) },
	"(reflect.Value).Recv":  func(g *sim.G, ch reflect.Value) (reflect.Value, bool) { return g.Receive(bothWays(ch)) },
	"(reflect.Value).Send":  func(g *sim.G, ch, v reflect.Value) { g.Send(bothWays(ch), reflectCase(ch, v).Send) },
	"(reflect.Value).TryRecv": func(g *sim.G, ch reflect.Value) (reflect.Value, bool) {
		_, received, ok := g.Select([]sim.Case{{Chan: bothWays(ch)}}, false)
		return received, ok
	},
	"(reflect.Value).TrySend": func(g *sim.G, ch, v reflect.Value) bool {
		chosen, _, _ := g.Select([]sim.Case{reflectCase(ch, v)}, false)
		return chosen == 0
	},
}

func notNil[T any](p *T) *T {
	_ = *(*byte)(unsafe.Pointer(p))
	return p
}

func goInGroup(g *sim.G, wg *sync.WaitGroup, f func()) {
	g.Add(notNil(wg), 1, machine.Counter)
	g.Go(host.Code.FuncName(f), func(g *sim.G) {
		defer func() {
			if value := recover(); value != nil {
				panic(value) // as in Go, Wait does not return
			}
			g.Add(wg, -1, machine.Counter)
		}()
		f()
	})
}

var readLocker = reflect.TypeOf(new(sync.RWMutex).RLocker())

func waitCond(g *sim.G, c *sync.Cond) {
	l := c.L
	lock, unlock := l.Lock, l.Unlock
	switch l.(type) {
	case *sync.Mutex, *sync.RWMutex:
		lock, unlock = func() { g.Lock(l) }, func() { g.Unlock(l) }
	default:
		if reflect.TypeOf(l) == readLocker {
			m := (*sync.RWMutex)(reflect.ValueOf(l).UnsafePointer())
			lock, unlock = func() { g.RLock(m) }, func() { g.RUnlock(m) }
		}
	}
	g.WaitCond(c, unlock)
	lock()
}

func getFromPool(g *sim.G, p *sync.Pool) any {
	item := g.Get(p)
	if item == nil && p.New != nil {
		return p.New()
	}
	return item
}

func rangeOverMap(g *sim.G, m *sync.Map, yield func(key, value any) bool) {
	g.Atomic(unsafe.Pointer(m), 0, sim.Load, nil)
	var keys []reflect.Value
	m.Range(func(key, _ any) bool {
		keys = append(keys, reflect.ValueOf(&key).Elem())
		return true
	})
	g.Order(keys, true)
	for _, key := range keys {
		g.Atomic(unsafe.Pointer(m), 0, sim.Load, nil)
		if value, found := m.Load(key.Interface()); found && !yield(key.Interface(), value) {
			return
		}
	}
}

// The timers that a run hands out are real ones that have been stopped, so that they can outlive it.

func newTimer(g *sim.G, d time.Duration) *time.Timer {
	t := time.NewTimer(math.MaxInt64)
	t.Stop()
	t.C = g.NewTimer(unsafe.Pointer(t), d, false)
	return t
}

func newTicker(g *sim.G, d time.Duration) *time.Ticker {
	t := time.NewTicker(d)
	t.Stop()
	t.C = g.NewTimer(unsafe.Pointer(t), d, true)
	return t
}

func tick(g *sim.G, d time.Duration) <-chan time.Time {
	if d <= 0 {
		return nil
	}
	return g.NewTimer(nil, d, true)
}

func afterFunc(g *sim.G, d time.Duration, f func()) *time.Timer {
	t := time.AfterFunc(math.MaxInt64, func() {})
	t.Stop()
	g.AfterFunc(unsafe.Pointer(t), d, host.Code.FuncName(f), func(*sim.G) { f() })
	return t
}

func withoutCause(ctx context.Context, cancel context.CancelCauseFunc) (context.Context, context.CancelFunc) {
	return ctx, func() { cancel(nil) }
}

package rt

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"sync/atomic"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/kernel/rt/forge"
	"github.com/loopbook/loopbook/kernel/rt/machine"
	"github.com/loopbook/loopbook/loop"
)

// kernel does the jobs of package host.
type kernel struct{}

func (kernel) Stopped() <-chan struct{} { return currentThread().stopped() }
func (kernel) Exit()                    { currentThread().exit() }
func (kernel) Owner() any               { return currentThread() }
func (kernel) Adopt(owner any)          { owner.(*thread).adopt() }
func (kernel) Warn(message string)      { Warn(message) }

func (kernel) FuncName(f any) string {
	if reflect.ValueOf(f).Kind() != reflect.Func {
		return ""
	}
	if relay := machine.AsRelay(forge.FuncPointer(f)); relay != nil {
		return relay.Label.(string)
	}
	return ""
}

func (kernel) Caller() (loop.Position, bool) {
	for site := range userSites() {
		return site.Position, true
	}
	return loop.Position{}, false
}

func (kernel) Recovered(value any) (raised any, traceback string) {
	ending := panicEnding(value)
	return ending.Value, ending.Trace.String()
}

func (kernel) Unhandled(message string, err error) {
	if ending := TaskPanic(err); ending != nil {
		ending.Message += "\n\n" + message
		if Fail(ending) {
			return
		}
	}
	Warn(message)
}

// Warn shows the user a warning.
func Warn(message string) {
	_, _ = fmt.Fprintln(Stderr(), phrase.Say("warning: %s", phrase.Shown(message)))
}

// TaskPanic returns the panic of a task that err reports, or nil.
func TaskPanic(err error) *Ending {
	p, found := errors.AsType[*loop.PanicError](err)
	if !found {
		return nil
	}
	kind := Panicked
	if _, stale := p.Value.(*StaleError); stale {
		kind = Stale
	}
	return &Ending{Kind: kind, Message: describe(p.Value) + "\n\n" + p.Traceback, Value: p.Value}
}

func (kernel) Tap(w io.Writer, mute bool) (restore func()) {
	outer := currentThread()
	inner := outer.fork(outer.scope, outer.spawned)
	inner.tap = &tap{outer: outer.tap, mute: mute, writer: w}
	inner.adopt()
	return func() {
		inner.tap.close()
		if currentThread() == inner {
			outer.adopt()
		}
	}
}

// DroppedAwait returns a helper that hears the error of an await which nothing reads.
func DroppedAwait(at loop.Position) func(error) {
	var warnedIn atomic.Pointer[Scope]
	return func(err error) {
		if scope := currentThread().scope; errors.Is(err, loop.ErrCancelled) && warnedIn.Swap(scope) != scope {
			Warn(phrase.Say("%v: this await returned ErrCancelled, and nothing read it: the task goes on as if it had waited.\n"+
				"    Write: if err := t.Await(...); err != nil { return err }", at))
		}
	}
}

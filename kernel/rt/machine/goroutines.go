package machine

import (
	"iter"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/loopbook/loopbook/internal/goroutine"
)

// A Goroutine is as the runtime saw it, at a moment when all of them stood still.
type Goroutine struct {
	ID      uint64
	State   State
	Creator string // the function whose go statement started it
	calls   string // in the form of a traceback
}

// A State says what a goroutine waits for.
type State int

// The states of a goroutine.
const (
	Running    State = iota // or ready to, or held up by the runtime itself
	Blocked                 // on channels or on package sync
	Suspended               // a coroutine at rest, or whoever has resumed one
	Sleeping                // in a library's time.Sleep
	AwaitingIO              // on the network or a pipe
	CallingOS
)

func stateOf(status string) State {
	switch word, _, _ := strings.Cut(strings.ReplaceAll(status, ",", " "), " "); {
	case word == "chan", word == "select", strings.HasPrefix(word, "sync."):
		return Blocked
	case word == "coroutine":
		return Suspended
	case word == "sleep":
		return Sleeping
	case word == "IO":
		return AwaitingIO
	case word == "syscall":
		return CallingOS
	}
	return Running
}

// Goroutines lists all but the caller and the runtime's own. Finalizers and
// cleanups count while they run. It stops the world for some microseconds each.
func Goroutines() (all []Goroutine) {
	var dump []byte
	for size := runtime.NumGoroutine() << 12; len(dump) == cap(dump); size *= 2 {
		dump = make([]byte, size)
		dump = dump[:runtime.Stack(dump, true)]
	}
	_, others, _ := strings.Cut(unsafe.String(&dump[0], len(dump)), "\n\n")
	for record := range strings.SplitSeq(others, "\n\n") {
		header, calls, _ := strings.Cut(record, "\n")
		fields := strings.Fields(header)
		if len(fields) < 3 {
			continue
		}
		var g Goroutine
		g.ID, _ = strconv.ParseUint(fields[1], 10, 64)
		_, status, _ := strings.Cut(header, "[")
		status, _, _ = strings.Cut(status, "]")
		g.State = stateOf(status)
		g.calls, g.Creator, _ = strings.Cut(calls, "created by ")
		g.Creator, _, _ = strings.Cut(g.Creator, "\n")
		g.Creator, _, _ = strings.Cut(g.Creator, " ")
		all = append(all, g)
	}
	return all
}

// IsIn reports whether the goroutine is in a function whose full name begins with prefix.
func (g Goroutine) IsIn(prefix string) bool {
	return strings.HasPrefix(g.calls, prefix) || strings.Contains(g.calls, "\n"+prefix)
}

// Innermost returns the line of a traceback for the call that the goroutine is in.
func (g Goroutine) Innermost() string {
	line, _, _ := strings.Cut(g.calls, "\n")
	return line
}

// Calls reports whether a function or method of this name, in any package, is on the stack.
func (g Goroutine) Calls(name string) bool { return strings.Contains(g.calls, "."+name+"(") }

// IsCoroutine reports whether iter.Pull started the goroutine.
func (g Goroutine) IsCoroutine() bool { return strings.HasPrefix(g.Creator, "iter.Pull") }

// InterpretedCalls yields the registers of the goroutine's interpreted calls,
// innermost first. Of a deep stack it has only both ends. Unless the goroutine
// cannot wake, the collector must have been off since before Goroutines.
func (g Goroutine) InterpretedCalls() iter.Seq[[]reflect.Value] {
	return func(yield func([]reflect.Value) bool) {
		for line := range strings.Lines(g.calls) {
			arguments, found := strings.CutPrefix(line, Interprets+"(")
			if !found {
				continue
			}
			first, _, _ := strings.Cut(arguments, ", ")
			if address, _ := strconv.ParseUint(strings.TrimSuffix(first, "?"), 0, 64); address != 0 && !yield(registersAt(uintptr(address))) {
				return
			}
		}
	}
}

//go:norace
func registersAt(frame uintptr) []reflect.Value {
	return (*(**yaegiFrame)(unsafe.Pointer(&frame))).registers()
}

// runtimeGoroutine mirrors the beginning of the runtime's g.
type runtimeGoroutine struct {
	_           [18]uintptr
	status, _   uint32
	id          uint64
	_           [16]uintptr
	goStatement uintptr
}

// GoroutineID returns the caller's Goroutine.ID.
func GoroutineID() uint64 {
	g := goroutine.ID()
	return (*(**runtimeGoroutine)(unsafe.Pointer(&g))).id
}

// AtRest returns the Goroutine.ID of the goroutine that [goroutine.ID] calls g, or 0
// if that is running or ready to. It stops nobody, so the answer may be out of date.
//
//go:norace
func AtRest(g uintptr) (id uint64) {
	const inSystemCall, waiting = 3, 4
	if record := *(**runtimeGoroutine)(unsafe.Pointer(&g)); record.status == inSystemCall || record.status == waiting {
		return record.id
	}
	return 0
}

func goroutinesMatch() bool {
	over, started := make(chan struct{}), make(chan uint64)
	var address uintptr
	defer close(over)
	go func() {
		address = goroutine.ID()
		started <- GoroutineID()
		<-over
	}()
	id := <-started
	return eventually(func() bool {
		return HasReceiver(over) && AtRest(address) == id && AtRest(goroutine.ID()) == 0 && slices.ContainsFunc(Goroutines(), func(g Goroutine) bool {
			return g.ID == id && g.State == Blocked && strings.HasSuffix(g.Creator, ".goroutinesMatch") && g.IsIn(g.Creator+".func")
		})
	})
}

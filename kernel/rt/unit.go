// Package rt is what lowered code runs on. It loads that code into yaegi, and
// supplies what yaegi lacks or gets wrong: defer and recover, select, Go's own
// runtime errors, tracebacks of cell lines, and a Stop that keeps all state.
//
// Lowered code holds every value in its layout type (see package forge), so the
// helpers here take and return plain words and pointers. Package lower views each
// one under the signature that a call needs.
package rt

import (
	"maps"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/traefik/yaegi/interp"

	"github.com/loopbook/loopbook/kernel/rt/machine"
	"github.com/loopbook/loopbook/loop"
)

// ImportPath is how a unit's source imports its symbols.
const ImportPath = "rt"

// ProbeMark begins the lines of a unit's source that only its instrumented form has.
const ProbeMark = "//~ "

// A Unit is lowered source with all that it refers to. Each gets an interpreter
// of its own, which is collected with the last of its functions.
type Unit struct {
	Source    string
	Symbols   map[string]reflect.Value
	Functions []*Function
	// Instrumented makes the symbols that the instrumented form has otherwise, or besides.
	// A zero value leaves one as it is.
	Instrumented map[string]func() reflect.Value

	mu             sync.Mutex
	isInstrumented atomic.Bool
}

// A Site is a place in a function. Lowered code keeps its current one in a
// variable, where a traceback finds it.
type Site struct {
	Function *Function
	Position loop.Position // zero in code that the user did not write
	Bounds   []Bounds      // of the statement that follows, if it indexes or slices
}

// Load compiles the unit. Nothing can reach it until Install.
func (u *Unit) Load() error {
	return u.load(u.Source, u.Symbols, func(f *Function, value unsafe.Pointer, poll *bool) { f.unit, f.value, f.poll = u, value, poll })
}

// instrument loads the instrumented form, if that is yet to do.
func (u *Unit) instrument() {
	if u.isInstrumented.Load() {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.isInstrumented.Load() {
		return
	}
	symbols := maps.Clone(u.Symbols)
	for name, make := range u.Instrumented {
		if value := make(); value.IsValid() {
			symbols[name] = value
		}
	}
	if err := u.load(strings.ReplaceAll(u.Source, "\n"+ProbeMark, "\n"), symbols, func(f *Function, value unsafe.Pointer, _ *bool) {
		if !f.gone.Load() {
			f.other.Redirect(value)
		}
	}); err != nil {
		panic("Loopbook cannot instrument this code, through no fault of yours: " + err.Error())
	}
	u.isInstrumented.Store(true)
}

func (u *Unit) load(source string, symbols map[string]reflect.Value, keep func(f *Function, value unsafe.Pointer, poll *bool)) error {
	in := interp.New(interp.Options{})
	if err := in.Use(interp.Exports{ImportPath + "/" + ImportPath: symbols}); err != nil {
		return err
	}
	functions, err := machine.Load(in, source)
	if err != nil {
		return err
	}
	declared := in.Symbols("main")["main"]
	for _, f := range u.Functions {
		poll := declared[f.PollName()].Addr().Interface().(*bool)
		*poll = true
		keep(f, functions[f.Declared()], poll)
	}
	return nil
}

// Install makes the unit's functions the ones that their slots call.
func (u *Unit) Install() {
	for _, f := range u.Functions {
		if f.Slot != nil {
			f.Slot.fill(f)
		}
	}
}

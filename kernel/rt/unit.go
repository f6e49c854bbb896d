// Package rt is what lowered code runs on. It loads that code into yaegi, and
// supplies what yaegi lacks or gets wrong: defer and recover, select, Go's own
// runtime errors, tracebacks of cell lines, and a Stop that keeps all state.
//
// Lowered code holds every value in its layout type (see package forge), so the
// helpers here take and return plain words and pointers. Package lower views each
// one under the signature that a call needs.
package rt

import (
	"io"
	"reflect"

	"github.com/traefik/yaegi/interp"

	"github.com/loopbook/loopbook/loop"
)

// ImportPath is how a unit's source imports its symbols.
const ImportPath = "rt"

// A Unit is lowered source with all that it refers to. Each gets an interpreter
// of its own, which is collected with the last of its functions.
type Unit struct {
	Source    string
	Symbols   map[string]reflect.Value
	Functions []*Function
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
	// yaegi logs each frame that a panic passes.
	in := interp.New(interp.Options{Stderr: io.Discard})
	if err := in.Use(interp.Exports{ImportPath + "/" + ImportPath: u.Symbols}); err != nil {
		return err
	}
	if _, err := in.Eval(u.Source); err != nil {
		return err
	}
	declared := in.Symbols("main")["main"]
	for _, f := range u.Functions {
		f.poll = declared[f.PollName()].Addr().Interface().(*bool)
		*f.poll = true
		if f.Slot != nil {
			f.gone = declared[f.GoneName()].Addr().Interface().(*bool)
			f.value = declared[f.Symbol]
		}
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

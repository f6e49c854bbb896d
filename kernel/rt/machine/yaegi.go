package machine

// yaegi compiles a function to a graph of nodes. Each node has a generator, which
// makes the closure that runs it, and that closure returns the next one to run.

import (
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/traefik/yaegi/interp"
)

const (
	yaegi = "github.com/traefik/yaegi/interp."
	self  = "github.com/loopbook/loopbook/kernel/rt/machine."
)

// These functions are on the stack of interpreted code.
const (
	Interprets   = self + "interpret"            // once for each interpreted call
	CallsNative  = self + "(*registerPlan).call" // when that calls compiled code
	CallsReflect = "reflect.Value.call"          // likewise, if the arguments do not fit in registers
)

// IsPlumbing reports whether the function of this name is yaegi's, reflect's or the runtime's.
func IsPlumbing(name string) bool {
	return slices.ContainsFunc([]string{yaegi, "reflect.", "runtime.", "callRet"}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
}

// Registers returns an interpreted call's results, parameters, variables and
// temporaries, in that order. The frame must be one of [Interprets].
func (f Frame) Registers() []reflect.Value { return (*yaegiFrame)(f.Argument(0)).registers() }

// A step runs one node, and returns the next step, or nil at a return.
type step func(*yaegiFrame) step

// These mirror yaegi v0.16.3's structs, field for field.
//
//nolint:unused // yaegi reads them
type (
	yaegiProgram struct {
		pkgName string
		root    *node
	}
	node struct {
		debug               unsafe.Pointer
		child               []*node
		anc                 *node
		param               []unsafe.Pointer
		start, tnext, fnext *node // the first of its subtree; the next; the next if it is false
		interp              unsafe.Pointer
		index               int64
		findex, level       int // its value's cell, and how many frames out that is
		nleft, nright       int
		kind                uint
		pos                 int
		sym                 *symbol
		typ, recv           unsafe.Pointer
		types               []reflect.Type // of a function's cells
		scope               unsafe.Pointer
		action              uint
		exec                step
		gen                 func(*node)
		val                 any
		rval                reflect.Value // of a constant or an imported symbol
		ident               string
	}
	symbol struct {
		kind      uint
		typ, node unsafe.Pointer
		from      []*node
		recv      unsafe.Pointer
		index     int
		rval      reflect.Value
		builtin   func(*node)
		global    bool
	}
	yaegiFrame struct {
		id        uint64
		debug     unsafe.Pointer
		root, anc *yaegiFrame
		data      []cell
		mutex     sync.RWMutex
		deferred  [][]reflect.Value
		recovered any
		done      reflect.SelectCase
	}
)

func (f *yaegiFrame) registers() []reflect.Value { return *(*[]reflect.Value)(unsafe.Pointer(&f.data)) }

func globalFrameOf(in *interp.Interpreter) *yaegiFrame {
	return (*yaegiFrame)(reflect.ValueOf(in).Elem().FieldByName("frame").UnsafePointer())
}

//go:linkname stepOf github.com/traefik/yaegi/interp.getExec
func stepOf(n *node) step

//go:linkname settleConstant github.com/traefik/yaegi/interp.convertConstantValue
func settleConstant(n *node)

//go:linkname reflectType github.com/traefik/yaegi/interp.(*itype).TypeOf
func reflectType(typ unsafe.Pointer) reflect.Type

//go:linkname kindName github.com/traefik/yaegi/interp.nkind.String
func kindName(kind uint) string

func (n *node) is(kind string) bool  { return kindName(n.kind) == kind }
func (n *node) layout() reflect.Type { return reflectType(n.typ) }

// generator returns the name of yaegi's generator for n, such as "add".
func (n *node) generator() string {
	code := reflect.ValueOf(n.gen).Pointer()
	name, known := generatorNames.Load(code)
	if !known {
		name = strings.TrimPrefix(runtime.FuncForPC(code).Name(), yaegi)
		generatorNames.Store(code, name)
	}
	return name.(string)
}

var generatorNames sync.Map // by code address

package probe

// The library is compiled, and has no probes in it. So a call into it is wrapped in
// what stands for them: a model, a note of what it uses, or of what it leaves to chance.

import (
	"log"
	"math/rand"
	randv2 "math/rand/v2"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/forge"
)

// A function is one of the library's. A method takes its receiver first.
type function struct {
	path, receiver, name string
	signature            reflect.Type
}

// A call makes one for a goroutine of a run. A variadic function's last argument is a slice.
type call func(g *sim.G, args []reflect.Value) []reflect.Value

func (f function) startsWith(prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(f.name, prefix) })
}

func (f function) String() string {
	return strings.Replace(path.Base(strings.TrimSuffix(f.path, "/v2"))+"."+f.receiver+"."+f.name, "..", ".", 1)
}

// Func returns what instrumented code calls in place of plain, or nil. It goes by a name such as "(*sync.Mutex).Lock".
func Func(fullName string, plain any) any {
	if !strings.Contains(fullName, ".") {
		return nil
	}
	f := function{signature: reflect.TypeOf(plain)}
	dot := strings.LastIndexByte(fullName, '.')
	if f.path, f.name = fullName[:dot], fullName[dot+1:]; strings.HasPrefix(fullName, "(") {
		receiver := strings.Trim(f.path, "(*)")
		dot = strings.LastIndexByte(receiver, '.')
		f.path, f.receiver = receiver[:max(dot, 0)], receiver[dot+1:]
	}
	if wrapped := f.direct(models[fullName], plain); wrapped != nil {
		return wrapped
	}
	direct := reflect.ValueOf(plain).Call
	if f.signature.IsVariadic() {
		direct = reflect.ValueOf(plain).CallSlice
	}
	inner, wrapped := call(func(_ *sim.G, args []reflect.Value) []reflect.Value { return direct(args) }), false
	if model, found := models[fullName]; found {
		inner, wrapped = func(g *sim.G, args []reflect.Value) []reflect.Value {
			return reflect.ValueOf(model).Call(append([]reflect.Value{reflect.ValueOf(g)}, args...))
		}, true
	} else {
		for _, wrap := range []func(call) call{f.pipes, f.atomic, f.random, f.logs, f.outside, f.unshared, f.readsArguments, f.writesArguments, f.sorts, f.reflects} {
			if outer := wrap(inner); outer != nil {
				inner, wrapped = outer, true
			}
		}
	}
	if !wrapped {
		return nil
	}
	return reflect.MakeFunc(f.signature, func(args []reflect.Value) []reflect.Value {
		if g := sim.Current(); g != nil {
			return inner(g, args)
		}
		return direct(args)
	}).Interface()
}

// Method returns a helper that finds what to call for an interface's method, given the ordinary one.
func Method(iface *forge.Type, name string, find func(forge.Interface) unsafe.Pointer) func(forge.Interface) unsafe.Pointer {
	var found sync.Map // by method table
	return func(i forge.Interface) unsafe.Pointer {
		plain := find(i)
		wrapped, known := found.Load(i.Tab)
		if !known {
			wrapped = wrapMethod(reflect.TypeOf(iface.Unwrap(i)), name)
			found.Store(i.Tab, wrapped)
		}
		if wrapped == nil {
			return plain
		}
		return forge.FuncPointer(wrapped)
	}
}

func wrapMethod(t reflect.Type, name string) any {
	if t.Kind() != reflect.Pointer || forge.IsForged(t.Elem()) {
		return nil
	}
	plain := rt.ReplacedMethods(name)[t]
	if plain == nil {
		method, found := t.MethodByName(name)
		if !found {
			return nil
		}
		plain = method.Func.Interface()
	}
	return Func("(*"+t.Elem().PkgPath()+"."+t.Elem().Name()+")."+name, plain)
}

// before returns a call that first does something with its arguments.
func before(inner call, do func(g *sim.G, args []reflect.Value)) call {
	return func(g *sim.G, args []reflect.Value) []reflect.Value {
		do(g, args)
		return inner(g, args)
	}
}

func (f function) pipes(inner call) call {
	if !slices.ContainsFunc(slices.Collect(f.signature.Ins()), mayHoldPipe) {
		return nil
	}
	return before(inner, func(_ *sim.G, args []reflect.Value) {
		for i, arg := range args {
			if mayHoldPipe(f.signature.In(i)) {
				args[i] = withStandIns(arg)
			}
		}
	})
}

// A source is a goroutine's part of the global one.
type source struct{ *sim.G }

func (s source) Int63() int64 { return int64(s.Uint64() >> 1) }
func (s source) Seed(int64)   {}

func (f function) random(inner call) call {
	switch {
	case f.path != "math/rand" && f.path != "math/rand/v2" || f.receiver != "" || f.name == "Seed":
		return nil
	case f.name == "NewSource" || f.name == "NewPCG":
		return before(inner, func(g *sim.G, args []reflect.Value) {
			seed := args[0].Convert(reflect.TypeFor[uint64]()).Uint()
			args[0] = reflect.ValueOf(g.Seed(seed)).Convert(args[0].Type())
		})
	case f.startsWith("New"):
		return nil
	case f.startsWith("Int", "Uint") && f.signature.NumIn() == 1:
		return func(g *sim.G, args []reflect.Value) []reflect.Value {
			if n := args[0]; n.IsZero() || n.CanInt() && n.Int() < 0 {
				return inner(g, args) // panics
			}
			chosen := g.Below(args[0].Convert(reflect.TypeFor[uint64]()).Uint())
			return []reflect.Value{reflect.ValueOf(chosen).Convert(args[0].Type())}
		}
	}
	return func(g *sim.G, args []reflect.Value) []reflect.Value {
		generator := reflect.ValueOf(randv2.New(source{g}))
		if f.path == "math/rand" {
			generator = reflect.ValueOf(rand.New(source{g}))
		}
		return generator.MethodByName(f.name).Call(args)
	}
}

// A logger holds a real lock while it writes, so nobody may be interrupted there.
func (f function) logs(inner call) call {
	if (f.path != "log" && f.path != "log/slog") || !f.startsWith("Print", "Output", "SetOutput", "Debug", "Info", "Warn", "Error", "Log", "Handle") {
		return nil
	}
	return func(g *sim.G, args []reflect.Value) (results []reflect.Value) {
		g.Exclusively(func() {
			if f.path == "log" && f.startsWith("Print") {
				logger := log.Default()
				if f.receiver != "" {
					logger = args[0].Interface().(*log.Logger)
				}
				use(g, reflect.ValueOf(logger.Writer()), true)
			}
			results = inner(g, args)
		})
		return results
	}
}

func (f function) outside(inner call) call {
	kind := rt.InfluenceOf(f.path, f.receiver, f.name)
	takesChannel := slices.ContainsFunc(slices.Collect(f.signature.Ins()), func(t reflect.Type) bool { return t.Kind() == reflect.Chan })
	isReal := kind == host.RealIO || takesChannel || f.path == "os/signal" || f.name == "SetFinalizer" || f.name == "AddCleanup" ||
		f.path == "net" && (strings.HasSuffix(f.receiver, "Conn") || strings.HasSuffix(f.receiver, "Listener") || f.receiver == "pipe") ||
		path.Base(f.path) == "display"
	switch {
	case f.path == "os" && f.name != "Pipe" && (kind == host.RealIO || f.receiver == "File"):
		noted := "" // printing is not real
		if kind == host.RealIO {
			noted = f.String()
		}
		return func(g *sim.G, args []reflect.Value) []reflect.Value {
			g.UseFiles(noted)
			results := inner(g, args)
			g.UseFiles(noted)
			return results
		}
	case isReal:
		return func(g *sim.G, args []reflect.Value) []reflect.Value {
			g.Uncontrolled(f.String())
			for _, arg := range args {
				if arg.Kind() == reflect.Chan {
					g.Lend(bothWays(arg))
				}
			}
			results := inner(g, args)
			g.Returned()
			return results
		}
	case kind == host.Randomness && !strings.HasPrefix(f.path, "math/") || kind == host.MapOrder:
		return before(inner, func(g *sim.G, _ []reflect.Value) { g.LeaveOpen() })
	case f.path == "bufio" || f.path == "io" || strings.HasPrefix(f.path, "net") || f.startsWith("Decode", "Fscan"):
		return func(g *sim.G, args []reflect.Value) []reflect.Value {
			results := inner(g, args)
			g.Returned()
			return results
		}
	}
	return nil
}

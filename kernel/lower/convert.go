package lower

// A conversion between numbers stays. One that only renames a type is a copy.
//
//	Celsius(f)    nothing: both are float64 to yaegi
//	[]byte(s)     r1 = bytesOfString_1(r0)
//
// yaegi lacks the conversions to arrays and of unsafe pointers, and rounds a large
// integer twice on its way to float32. It allocates for each of the others, so the
// commonest are compiled as well.

import (
	"go/types"
	"reflect"
	"runtime"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/rt"
)

func (f *function) lowerChangeType(instr, x ssa.Value) {
	if types.IsInterface(instr.Type()) {
		f.changeInterface(instr, x) // a method table names its interface
		return
	}
	to, from := f.layoutOf(instr.Type()), f.layoutOf(x.Type())
	if to.Kind() == reflect.Pointer {
		to, from = to.Elem(), from.Elem()
	}
	if to.Kind() == reflect.Struct && to.NumField() != from.NumField() {
		f.refuse("cannot convert %v to %v: the library's struct has other fields in %s, which built this kernel", x.Type(), instr.Type(), runtime.Version())
	}
	f.assign(f.result(instr), x)
}

func (f *function) lowerConvert(instr, x ssa.Value) {
	to, from := f.result(instr), f.layoutOf(x.Type())
	if hint, fn := conversion(from, to.layout); fn != nil {
		f.emitCall(f.parts(instr), f.plainHelper(hint, fn), f.operand(x))
	} else if from == to.layout || from == wordLayout || to.layout == wordLayout {
		f.assign(to, x)
	} else {
		f.emit("%s = %s(%s)", to.written(), f.typeName(to.layout), f.inRegister(x))
	}
}

// conversion returns the compiled form of a conversion, if it needs one.
func conversion(from, to reflect.Type) (hint string, fn any) {
	for hint, fn := range conversions {
		if t := reflect.TypeOf(fn); t.In(0) == from && t.Out(0) == to {
			return hint, fn
		}
	}
	return "", nil
}

var conversions = map[string]any{
	"bytesOfString":   func(s string) []byte { return []byte(s) },
	"runesOfString":   func(s string) []rune { return []rune(s) },
	"stringOfBytes":   func(b []byte) string { return string(b) },
	"stringOfRunes":   func(r []rune) string { return string(r) },
	"float64OfInt":    func(n int) float64 { return float64(n) },
	"intOfFloat64":    func(x float64) int { return int(x) },
	"float64OfInt64":  func(n int64) float64 { return float64(n) },
	"int64OfFloat64":  func(x float64) int64 { return int64(x) },
	"int64OfInt":      func(n int) int64 { return int64(n) },
	"intOfInt64":      func(n int64) int { return int(n) },
	"float32OfInt":    func(n int) float32 { return float32(n) },
	"float32OfInt64":  func(n int64) float32 { return float32(n) },
	"float32OfUint":   func(n uint) float32 { return float32(n) },
	"float32OfUint64": func(n uint64) float32 { return float32(n) },
}

func (f *function) lowerArrayPointer(instr *ssa.SliceToArrayPointer) {
	to, from := f.result(instr), f.inRegister(instr.X)
	f.mark()
	f.emitCall(f.parts(instr), f.sharedHelper("arrayIn", rt.ArrayIn(to.layout.Elem().Len()), signature(takes(from.layout), to.layout)), from.String())
}

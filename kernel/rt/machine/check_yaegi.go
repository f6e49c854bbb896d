package machine

import (
	"reflect"
	"runtime"
	"slices"
	"unsafe"

	"github.com/traefik/yaegi/interp"
)

func yaegiMatches() bool {
	begins := func(actual, mirror reflect.Type) bool {
		return !slices.ContainsFunc(slices.Collect(mirror.Fields()), func(ours reflect.StructField) bool {
			theirs := fieldAt(actual, ours.Name)
			return theirs.Offset != ours.Offset || theirs.Type.Size() != ours.Type.Size()
		})
	}
	program, frame := reflect.TypeFor[interp.Program](), fieldAt(reflect.TypeFor[interp.Interpreter](), "frame").Type.Elem()
	return begins(program, reflect.TypeFor[yaegiProgram]()) &&
		begins(fieldAt(program, "root").Type, reflect.TypeFor[node]()) &&
		begins(fieldAt(program, "root", "sym").Type, reflect.TypeFor[symbol]()) &&
		begins(frame, reflect.TypeFor[yaegiFrame]()) && frame.Size() == unsafe.Sizeof(yaegiFrame{})
}

func cellsMatch() bool {
	pointer := new(int)
	return unsafe.Sizeof(cell{}) == unsafe.Sizeof(reflect.Value{}) &&
		*cellOf(reflect.ValueOf(&pointer).Elem()) == variableAt(recordFor[*int](), unsafe.Pointer(&pointer)) &&
		*(**int)(cellOf(reflect.ValueOf(pointer)).address()) == pointer && *(*string)(cellOf(reflect.ValueOf("text")).address()) == "text"
}

// loadSample returns the function F of source, which has these symbols.
func loadSample[F any](source string, symbols map[string]any) F {
	in, values := interp.New(interp.Options{}), map[string]reflect.Value{}
	for name, symbol := range symbols {
		values[name] = reflect.ValueOf(symbol)
	}
	if err := in.Use(interp.Exports{"check/check": values}); err != nil {
		panic(err)
	}
	functions, err := Load(in, `package main; import . "check"; `+source)
	if err != nil {
		panic(err)
	}
	return recordFor[F]().Pack(functions["F"]).(F)
}

// registersMatch fills every register with arguments, and again with results in another order.
func registersMatch() bool {
	type mixed struct {
		A int8
		B float64
		C *int
	}
	turn := func(m mixed, s string, x float64, list []int, n uint16, r rune) (rune, []int, float64, uint16, string, mixed) {
		return r, list, x, n, s, m
	}
	f := loadSample[func(mixed, string, float64, []int, uint16, rune) (mixed, string, float64, []int, uint16, rune)](`
		func F(m Mixed, s string, x float64, list []int, n uint16, r rune) (Mixed, string, float64, []int, uint16, rune) {
			var m2 Mixed; var s2 string; var x2 float64; var list2 []int; var n2 uint16; var r2 rune
			r2, list2, x2, n2, s2, m2 = Turn(m, s, x, list, n, r)
			return m2, s2, x2, list2, n2, r2
		}`, map[string]any{"Mixed": (*mixed)(nil), "Turn": turn})
	given := mixed{-1, 2.5, new(int)}
	m, s, x, list, n, r := f(given, "three", 4.5, make([]int, 5, 6), 700, -80_000)
	return m == given && s == "three" && x == 4.5 && len(list) == 5 && cap(list) == 6 && n == 700 && r == -80_000
}

// callsMatch calls by name and through a closure. count must find its frame as new each time.
func callsMatch() bool {
	return loadSample[func(int) int](`
		func count(p *int) (int, bool) {
			goto start
			var n int
		start: ;
			n = n + (*p)
			return n, true
		}
		func adder(p *int) func(int) int {
			return func(sum int) int {
				var n int; var ok bool
				n, ok = count(p)
				if ok { sum = sum + n }
				return sum
			}
		}
		func F(n int) int {
			var add func(int) int; var sum int
			add = (adder(&n))
		again: ;
			sum = add(sum)
			n = n - 1
			if IsPositive(n) { goto again }
			return sum
		}`, map[string]any{"IsPositive": func(n int) bool { return n > 0 }})(4) == 4+3+2+1
}

// framesMatch has native functions find the argument of the interpreted one that called them.
func framesMatch() bool {
	var found []string
	look := func() {
		for frame, pc := range Frames() {
			switch name := runtime.FuncForPC(runtime.FuncForPC(pc - 1).Entry()).Name(); name {
			case CallsNative, CallsReflect:
				found = append(found, name)
			case Interprets:
				found = append(found, frame.Registers()[0].String())
				return
			}
		}
	}
	loadSample[func(string)](`func F(s string) { var array [2]int; Look(); Take(array) }`,
		map[string]any{"Look": look, "Take": func([2]int) { look() }})("argument")
	return slices.Equal(found, []string{CallsNative, "argument", CallsReflect, "argument"})
}

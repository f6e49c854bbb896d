package machine

import (
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

const yaegi = "github.com/traefik/yaegi/interp."

// These functions are on the stack of interpreted code.
const (
	Interprets  = yaegi + "runCfg"     // once for each interpreted call
	CallsNative = "reflect.Value.call" // when that calls a func value
)

// IsPlumbing reports whether the function of this name is yaegi's, reflect's or the runtime's.
func IsPlumbing(name string) bool {
	return slices.ContainsFunc([]string{yaegi, "reflect.", "runtime.", "callRet"}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
}

// yaegiFrame mirrors the start of yaegi v0.16.3's frame, the second argument of runCfg.
type yaegiFrame struct {
	_    uint64
	_    [3]unsafe.Pointer
	data []reflect.Value
}

// Registers returns an interpreted call's results, parameters, variables and
// temporaries, in that order. The frame must be one of [Interprets].
func (f Frame) Registers() []reflect.Value { return (*yaegiFrame)(f.Argument(1)).data }

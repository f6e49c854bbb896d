package stored

import (
	"crypto/rand"
	"reflect"
	"runtime"
	"sync"
	"weak"

	"github.com/loopbook/loopbook/internal/host"
)

// identities names each stored error that is a pointer, for as long as it lives.
var identities sync.Map // weak.Pointer[byte] → identity

type identity struct {
	name  string
	owner any // the cell that stored it: another may have declared its variable anew
}

func address(err error) *byte {
	if v := reflect.ValueOf(err); v.Kind() == reflect.Pointer && v.Type().Elem().Size() > 0 {
		return (*byte)(v.UnsafePointer())
	}
	return nil
}

func identify(err error) string {
	p := address(err)
	if p == nil {
		return ""
	}
	key := weak.Make(p)
	id, known := identities.LoadOrStore(key, identity{rand.Text(), host.Stop.Owner()})
	if !known {
		runtime.AddCleanup(p, func(key weak.Pointer[byte]) { identities.Delete(key) }, key)
	}
	return id.(identity).name
}

// mayBe reports whether target, which has its type and text, may be the error
// with this identity. It is not if that error is still in use beside it. One
// that ended with its run or its process is taken to have been made again.
func mayBe(name string, target error) bool {
	for key, id := range identities.Range {
		if id := id.(identity); id.name == name && id.owner == host.Stop.Owner() {
			original := key.(weak.Pointer[byte])
			if original == weak.Make(address(target)) {
				return true
			}
			runtime.GC() // so that the answer does not depend on when it last ran
			return original.Value() == nil
		}
	}
	return true
}

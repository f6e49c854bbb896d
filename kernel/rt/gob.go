package rt

import (
	"encoding/gob"
	"fmt"
	"reflect"
	"sync"
)

// Package gob ties a name to a type for the life of the process, out of our reach.
// So a later run's type that wants a taken name is sent under a numbered one.
var gobNames struct {
	sync.Mutex
	types map[string]reflect.Type
	names map[reflect.Type]string // by the type behind any pointers
}

func registerGob(value any) {
	t := reflect.TypeOf(value)
	name := t.String()
	if t.PkgPath() != "" {
		name = t.PkgPath() + "." + t.Name()
	}
	registerGobName(name, value)
}

func registerGobName(name string, value any) {
	gobNames.Lock()
	defer gobNames.Unlock()
	if gobNames.types == nil {
		gobNames.types, gobNames.names = map[string]reflect.Type{}, map[reflect.Type]string{}
	}
	t := reflect.TypeOf(value)
	base := t
	for base.Kind() == reflect.Pointer && base.Name() == "" {
		base = base.Elem()
	}
	claims := &currentThread().scope.claims
	if other, _ := claims.LoadOrStore(entry{"gob", name}, t); other != t {
		panic(fmt.Sprintf("gob: registering duplicate types for %q: %s != %s", name, other, t))
	}
	if other, _ := claims.LoadOrStore(entry{"gob", base}, name); other != name {
		panic(fmt.Sprintf("gob: registering duplicate names for %s: %q != %q", t, other, name))
	}

	sentAs, known := gobNames.names[base]
	if !known {
		sentAs = name
		for n := 2; gobNames.types[sentAs] != nil; n++ {
			sentAs = fmt.Sprint(name, "#", n)
		}
		gob.RegisterName(sentAs, value)
		gobNames.types[sentAs], gobNames.names[base] = t, sentAs
	}
	if sentAs != name {
		Warn(fmt.Sprintf("gob cannot forget what an earlier cell registered, so %v is sent as %q and decoded as %v. "+
			"Restart the kernel before you exchange data with another program.", t, sentAs, gobNames.types[sentAs]))
	}
}

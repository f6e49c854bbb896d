package machine

import (
	"database/sql"
	"database/sql/driver"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"net/rpc"
	"reflect"
	"runtime/pprof"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

// field returns an unexported field of the struct that p points to.
func field(p reflect.Value, name string) reflect.Value {
	f := p.Elem().FieldByName(name)
	return reflect.NewAt(f.Type(), unsafe.Pointer(f.UnsafeAddr()))
}

func fieldOf[T any](p any, name string) *T { return field(reflect.ValueOf(p), name).Interface().(*T) }

// Counter returns how many calls of Done wg is waiting for.
func Counter(wg *sync.WaitGroup) int {
	return int(int32((*atomic.Uint64)(unsafe.Pointer(wg)).Load() >> 32))
}

// A Once is the inside of a sync.Once.
type Once struct {
	Done    atomic.Bool
	Running sync.Mutex
}

// OpenOnce returns the inside of o.
func OpenOnce(o *sync.Once) *Once { return (*Once)(unsafe.Pointer(o)) }

// RemoveFlag undoes the definition of a flag.
func RemoveFlag(set *flag.FlagSet, name string) {
	delete(*fieldOf[map[string]*flag.Flag](set, "formal"), name)
	delete(*fieldOf[map[string]*flag.Flag](set, "actual"), name)
	delete(*fieldOf[map[string]string](set, "undef"), name)
}

// RemoveRoutes removes the patterns that unwanted picks. The mux may be serving.
func RemoveRoutes(mux *http.ServeMux, unwanted func(pattern string) bool) {
	lock := fieldOf[sync.RWMutex](mux, "mu")
	lock.Lock()
	defer lock.Unlock()
	kept := http.NewServeMux()
	visitRoutes(field(reflect.ValueOf(mux), "tree"), func(pattern string, handler http.Handler) {
		if !unwanted(pattern) {
			kept.Handle(pattern, handler)
		}
	})
	for _, name := range []string{"tree", "index"} {
		field(reflect.ValueOf(mux), name).Elem().Set(field(reflect.ValueOf(kept), name).Elem())
	}
}

func visitRoutes(node reflect.Value, visit func(string, http.Handler)) {
	if node.IsNil() {
		return
	}
	if pattern := field(node, "pattern").Elem(); !pattern.IsNil() {
		visit(fmt.Sprint(pattern), field(node, "handler").Elem().Interface().(http.Handler))
	}
	children := field(node, "children")
	for _, entry := range field(children, "s").Elem().Seq2() {
		visitRoutes(field(entry.Addr(), "value").Elem(), visit)
	}
	for _, child := range field(children, "m").Elem().Seq2() {
		visitRoutes(child, visit)
	}
	visitRoutes(field(node, "multiChild").Elem(), visit)
	visitRoutes(field(node, "emptyChild").Elem(), visit)
}

// Package sql promises to keep this variable for those who link to it.
//
//go:linkname sqlDrivers database/sql.drivers
var sqlDrivers map[string]driver.Driver

// RemoveDriver undoes sql.Register. It leaves the old map to whoever is reading it.
func RemoveDriver(name string) {
	rest := maps.Clone(sqlDrivers)
	delete(rest, name)
	sqlDrivers = rest
}

// RemoveService undoes the registration of a service.
func RemoveService(server *rpc.Server, name string) {
	fieldOf[sync.Map](server, "serviceMap").Delete(name)
}

// EmptyProfile removes all that was added to a profile from pprof.NewProfile.
func EmptyProfile(p *pprof.Profile) {
	lock := fieldOf[sync.Mutex](p, "mu")
	lock.Lock()
	defer lock.Unlock()
	clear(*fieldOf[map[any][]uintptr](p, "m"))
}

// libraryMatches panics if a field has gone.
func libraryMatches() bool {
	var wg sync.WaitGroup
	var once sync.Once
	var held bool
	wg.Add(3)
	once.Do(func() { held = !OpenOnce(&once).Running.TryLock() && !OpenOnce(&once).Done.Load() })
	flags, mux := new(flag.FlagSet), http.NewServeMux()
	for range 2 {
		flags.Bool("b", false, "")
		RemoveFlag(flags, "b")
		mux.Handle("GET /a/{b...}", mux)
		RemoveRoutes(mux, func(string) bool { return true })
	}
	RemoveService(rpc.NewServer(), "")
	EmptyProfile(new(pprof.Profile))
	return Counter(&wg) == 3 && held && OpenOnce(&once).Done.Load() && slices.Equal(slices.Sorted(maps.Keys(sqlDrivers)), sql.Drivers())
}

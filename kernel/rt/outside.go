package rt

import (
	"slices"
	"strings"
	"sync"

	"github.com/loopbook/loopbook/internal/host"
)

// witnesses holds, for a metered scope, who is to hear of what can make its runs differ.
var witnesses sync.Map // *Scope → func(host.Influence, string)

func (kernel) Watch(note func(kind host.Influence, call string)) (stop func()) {
	scope := currentThread().scope
	witnesses.Store(scope, note)
	return func() { witnesses.Delete(scope) }
}

// NoteInfluence tells the caller's witness, if it has one.
func NoteInfluence(kind host.Influence, call string) {
	if scope := currentThread().scope; scope.meter != nil {
		if note, watched := witnesses.Load(scope); watched {
			note.(func(host.Influence, string))(kind, call)
		}
	}
}

// InfluenceOf says what a call of a library function opens its caller to, or
// returns 0. receiver is the name of a method's type, and otherwise empty.
func InfluenceOf(path, receiver, name string) host.Influence {
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	var kind host.Influence
	var applies bool
	switch strings.TrimSuffix(path+"."+receiver, ".") {
	case "time":
		if kind, applies = host.RealClock, starts("Now", "Since", "Until"); !applies {
			kind, applies = host.RealTimer, starts("Sleep", "After", "Tick", "NewT")
		}
	case module + "loop.EventLoop":
		kind, applies = host.LoopClock, name == "Now"
	case "time.Timer", "time.Ticker":
		kind, applies = host.RealTimer, true
	case "context":
		if kind, applies = host.Goroutine, starts("AfterFunc"); !applies {
			kind, applies = host.RealTimer, starts("WithTimeout", "WithDeadline")
		}
	case "math/rand", "math/rand/v2": // a generator of its own, with a seed, repeats
		kind, applies = host.Randomness, !starts("New")
	case "crypto/rand":
		kind, applies = host.Randomness, true
	case "hash/maphash":
		kind, applies = host.Randomness, starts("MakeSeed")
	case "maps":
		kind, applies = host.MapOrder, starts("Keys", "Values", "All")
	case "sync.WaitGroup":
		kind, applies = host.Goroutine, starts("Go")
	case "sync.Map":
		kind, applies = host.MapOrder, starts("Range")
	case "reflect.Value":
		kind, applies = host.MapOrder, starts("MapKeys", "MapRange")
	case "os", "io/ioutil":
		kind, applies = host.RealIO, starts("Open", "Create", "ReadFile", "ReadDir", "WriteFile", "Stat", "Lstat", "Mkdir", "Remove", "Rename", "Temp", "Pipe", "DirFS", "CopyFS")
	case "os.File": // writing is mostly printing
		kind, applies = host.RealIO, starts("Read")
	case "path/filepath":
		kind, applies = host.RealIO, starts("Walk", "Glob")
	case "fmt":
		kind, applies = host.RealIO, starts("Scan")
	case "net", "net.Dialer", "net.Resolver", "crypto/tls":
		kind, applies = host.RealIO, starts("Dial", "Listen", "Lookup")
	case "net/http":
		kind, applies = host.RealIO, starts("Get", "Head", "Post", "Listen")
	case "net/http/httptest":
		kind, applies = host.RealIO, strings.HasSuffix(name, "Server")
	case "net.Conn", "net.Listener", "net/http.Client", "os/exec.Cmd", "database/sql.DB":
		kind, applies = host.RealIO, true
	}
	if !applies {
		return 0
	}
	return kind
}

package packages

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/loopbook/loopbook/kernel/packages/internal/tables"
)

// supportPath is the package that only shims import.
const supportPath = module + "kernel/packages/shim/native"

// PathOf returns the package that name means in a cell that does not import it.
func PathOf(name string) (path string, ok bool) {
	path, ok = pathsByName()[name]
	return path, ok
}

// Names returns, sorted, every name that [PathOf] knows.
func Names() []string {
	return slices.Sorted(maps.Keys(pathsByName()))
}

// Paths returns, sorted, the path of every compiled package that a cell can import.
func Paths() []string {
	paths := []string{"unsafe"}
	for path := range tables.All() {
		if path != supportPath {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

var pathsByName = sync.OnceValue(func() map[string]string {
	paths := map[string]string{}
	for _, path := range slices.AppendSeq(Paths(), maps.Keys(BuiltIn())) {
		paths[nameOf(path)] = path
	}
	// Where packages share a name, it means the one that most examples use.
	for _, path := range []string{"math/rand", "text/template", "text/scanner"} {
		paths[nameOf(path)] = path
	}
	return paths
})

func nameOf(importPath string) string {
	return path.Base(strings.TrimSuffix(importPath, "/v2"))
}

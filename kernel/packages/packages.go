// Package packages is what a cell can import: the standard library and
// Loopbook's own packages, as types for the checker and as values to call.
//
// Ordinary code is compiled into the binary, and reached through [Value] and
// [Type]. Generic code cannot be, because a cell chooses its type arguments: it
// comes as source, in a [Shim]. Any other package is all source, a [Library]: a few
// are built in, and [Load] adds the rest.
//
// Everything loads on first use, and is safe for concurrent use.
//
// After a change to the API or the doc comments of one of Loopbook's packages, run
//
//	go generate -run own ./kernel/packages
//
// Without -run it also rewrites the standard library, which is Go 1.26's in every build.
package packages

//go:generate go run ./internal/generate std
//go:generate go run ./internal/generate libraries
//go:generate go run ./internal/generate own

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"strings"
	"sync"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/loopbook/loopbook/kernel/packages/internal/omitted"
	"github.com/loopbook/loopbook/kernel/packages/internal/tables"
)

const module = "github.com/loopbook/loopbook/"

// Fset holds the positions of shims. Compiled packages have none.
var Fset = token.NewFileSet()

var (
	mu       sync.Mutex
	compiled = map[string]*types.Package{} // also those that are only mentioned by others
	imported = map[string]*types.Package{} // as cells see them
)

// Import returns a package as a cell sees it, the same one every time.
// Loopbook's packages also answer to their names, such as "loop".
func Import(path string) (*types.Package, error) {
	mu.Lock()
	defer mu.Unlock()
	return importLocked(path)
}

func importLocked(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	table := tableOf(path)
	if table == nil {
		library, err := importLibrary(path)
		if library == nil && editions[path] > 0 {
			return nil, fmt.Errorf("a package that %s imports was changed, so run its import again", path)
		} else if library == nil {
			return nil, cmp.Or(err, Refusal(path))
		}
		return library.Package, nil
	}
	if pkg := imported[table.Path]; pkg != nil {
		return pkg, nil
	}
	pkg, err := readCompiled(table)
	if err != nil {
		return nil, err
	}
	if source := genericSource(table); source != nil {
		if pkg, err = newFacade(pkg, source); err != nil {
			return nil, fmt.Errorf("loading the generic part of %s: %w", table.Path, err)
		}
	}
	imported[table.Path] = pkg
	return pkg, nil
}

// tableOf finds a package by its path, or one of ours by its name or directory.
func tableOf(path string) *tables.Package {
	all := tables.All()
	if table := all[path]; table != nil {
		return table
	}
	if full, ok := PathOf(path); ok && strings.HasPrefix(full, module) {
		return all[full]
	}
	return all[module+path]
}

func readCompiled(table *tables.Package) (*types.Package, error) {
	if pkg := compiled[table.Path]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	data, needs, err := table.TypeData()
	if err != nil {
		return nil, fmt.Errorf("reading the types of %s: %w", table.Path, err)
	}
	// Completing these first means that no package grows while a checker reads it,
	// and that each type comes from its own package's data for this system.
	for _, path := range needs {
		if need := tables.All()[path]; need != nil {
			if _, err := readCompiled(need); err != nil {
				return nil, err
			}
		}
	}
	return gcexportdata.Read(strings.NewReader(data), Fset, compiled, table.Path)
}

// IsInBinary reports whether the package at path can be imported with no Go toolchain.
func IsInBinary(path string) bool {
	return path == "unsafe" || path == gonbui || tableOf(path) != nil || BuiltIn()[path].Path != ""
}

// IsOurs reports whether path is that of one of Loopbook's packages.
func IsOurs(path string) bool { return strings.HasPrefix(path, module) }

// NeedsSource reports whether the package at path is one for the go command to find.
func NeedsSource(path string) bool {
	return !IsInBinary(path) && !NeedsGonb(path) && path != "C" && path != "" && omitted.Reason(path) == "" && !IsOurs(path) && !strings.HasPrefix(path, "internal/")
}

// LooksLikeModule reports whether path cannot be meant for the standard library.
func LooksLikeModule(path string) bool {
	host, _, _ := strings.Cut(path, "/")
	return strings.Contains(host, ".")
}

// Refusal says why there is no package at path.
func Refusal(path string) error {
	switch {
	case path == "C":
		return errors.New("cgo is not supported: a cell cannot call C")
	case NeedsGonb(path):
		return fmt.Errorf("package %s works only in gonb's kernel. Here package display shows rich output and updates it, and os.Stdin asks for input", path)
	case omitted.Reason(path) != "":
		return fmt.Errorf("package %s is not available in a cell: %s", path, omitted.Reason(path))
	case omitted.Internal(path):
		return fmt.Errorf("use of internal package %s not allowed", path)
	case LooksLikeModule(path) && !IsOurs(path):
		return fmt.Errorf("package %s is not loaded: run its import", path)
	}
	if full, ok := PathOf(nameOf(path)); ok {
		return fmt.Errorf("package %s is not in the standard library; did you mean %q?", path, full)
	}
	return fmt.Errorf("package %s is not in the standard library", path)
}

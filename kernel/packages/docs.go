package packages

import (
	"encoding/json"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/loopbook/loopbook/kernel/packages/internal/comments"
	"github.com/loopbook/loopbook/kernel/packages/internal/tables"
)

var docs sync.Map // import path -> map[string]string

// Doc returns the doc comment of "Name", "Type.Method" or "Type.Field", or of
// the package if name is empty. Those of the standard library come from a Go
// toolchain on the PATH; without one they are empty.
func Doc(path, name string) string {
	if pkg, err := Import(path); err == nil && LibraryOf(pkg) != nil {
		return LibraryOf(pkg).docs()[name]
	}
	cached, ok := docs.Load(path)
	if !ok {
		cached, _ = docs.LoadOrStore(path, readDocs(path))
	}
	return cached.(map[string]string)[name]
}

func readDocs(path string) (byName map[string]string) {
	if table := tableOf(path); table != nil && table.Docs != nil {
		_ = json.Unmarshal([]byte(*table.Docs), &byName) // the generator wrote it
		return byName
	}
	if strings.HasPrefix(path, module) {
		return internalDocs(path)
	}
	if goroot() == "" {
		return nil
	}
	pkg, err := build.ImportDir(filepath.Join(goroot(), "src", path), 0)
	if err != nil {
		return nil
	}
	var files []*ast.File
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(pkg.Dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err == nil {
			files = append(files, file)
		}
	}
	return comments.Of(files)
}

// internalDocs finds the comments of an internal package with those that alias its types.
func internalDocs(path string) map[string]string {
	byName := map[string]string{}
	for _, table := range tables.All() {
		if table.Docs == nil {
			continue
		}
		for key, doc := range readDocs(table.Path) {
			if name, ok := strings.CutPrefix(key, path+"."); ok {
				byName[name] = doc
			}
		}
	}
	return byName
}

var goroot = sync.OnceValue(func() string {
	cmd := exec.Command("go", "env", "GOROOT")
	cmd.Env = append(os.Environ(), "GOTOOLCHAIN=local") // never download one
	out, _ := cmd.Output()
	return strings.TrimSpace(string(out))
})

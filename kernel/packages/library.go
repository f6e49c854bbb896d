package packages

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/loopbook/loopbook/kernel/packages/internal/comments"
)

// A Listing says where the source of a package is.
type Listing struct {
	Path      string
	Dir       string
	Files     []string
	GoVersion string // of its module, such as "1.22"
	Module    string
	Version   string // of its module; empty if that is a folder which the user can edit
}

// IsLocal reports whether the user can edit the package.
func (l Listing) IsLocal() bool { return l.Version == "" }

// A Library is a package that is all source, and is interpreted as cells are.
type Library struct {
	Shim
	Listing Listing
	// Edition tells it from the others that have had its path.
	Edition int

	texts      [][]byte
	neighbours []string // the Go files in a local one's folder, of any system
	embedded   map[*types.Var]embedded
	docs       func() map[string]string
}

var (
	libraries = map[string]*Library{}         // the latest at each path
	libraryOf = map[*types.Package]*Library{} // also those that were replaced
	editions  = map[string]int{}              // how many were replaced, by path
)

// LibraryOf returns the library that pkg is, or nil.
func LibraryOf(pkg *types.Package) *Library {
	mu.Lock()
	defer mu.Unlock()
	return libraryOf[pkg]
}

// Edition counts the libraries at path that have been replaced.
func Edition(path string) int {
	mu.Lock()
	defer mu.Unlock()
	return editions[path]
}

// Load makes the listed packages, each after those that it imports, the ones that
// [Import] gives. It returns the paths whose meaning has changed: a library that imports a
// replaced one is checked again if it is listed, and is otherwise dropped.
// After an error nothing has changed.
func Load(listings []Listing) (changed []string, err error) {
	mu.Lock()
	defer mu.Unlock()
	before := maps.Clone(libraries)
	for _, listing := range listings {
		if err := loadLocked(listing); err != nil {
			libraries = before
			return nil, err
		}
	}
	for size := 0; size != len(libraries); {
		size = len(libraries)
		maps.DeleteFunc(libraries, func(_ string, l *Library) bool { return l.importsReplaced() })
	}
	for path, old := range before {
		if libraries[path] != old {
			editions[path]++
			changed = append(changed, path)
		}
	}
	for _, listing := range listings {
		if before[listing.Path] == nil {
			changed = append(changed, listing.Path)
		}
	}
	return changed, nil
}

// Unload drops the listed packages, so that loading one again starts it afresh.
func Unload(listings []Listing) {
	mu.Lock()
	defer mu.Unlock()
	for _, listing := range listings {
		if libraries[listing.Path] != nil {
			delete(libraries, listing.Path)
			editions[listing.Path]++
		}
	}
}

func loadLocked(listing Listing) error {
	texts, err := listing.read(os.ReadFile)
	if err != nil {
		return err
	}
	edition := editions[listing.Path]
	if old := libraries[listing.Path]; old != nil {
		if slices.EqualFunc(old.texts, texts, bytes.Equal) && old.Listing.GoVersion == listing.GoVersion && !old.importsReplaced() &&
			(old.Listing.Dir == listing.Dir || len(old.embedded) == 0) && !old.embedsEditedFiles() {
			old.neighbours = listing.neighbours()
			return nil
		}
		edition++
	}
	library, err := addLibrary(listing, texts, edition)
	if err == nil {
		library.neighbours = listing.neighbours()
	}
	return err
}

func (l Listing) read(readFile func(string) ([]byte, error)) (texts [][]byte, err error) {
	for _, name := range l.Files {
		text, err := readFile(l.Dir + "/" + name)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, nil
}

func (l *Library) importsReplaced() bool {
	return slices.ContainsFunc(l.Package.Imports(), func(pkg *types.Package) bool {
		return libraryOf[pkg] != nil && libraryOf[pkg] != libraries[pkg.Path()]
	})
}

// WasEdited reports whether the files of a local library differ from what was loaded.
func (l *Library) WasEdited() bool {
	if !l.Listing.IsLocal() {
		return false
	}
	texts, err := l.Listing.read(os.ReadFile)
	return err != nil || !slices.EqualFunc(l.texts, texts, bytes.Equal) || !slices.Equal(l.neighbours, l.Listing.neighbours()) || l.embedsEditedFiles()
}

func (l Listing) neighbours() []string {
	names, _ := fs.Glob(os.DirFS(l.Dir), "[^._]*.go") // the pattern is sound
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
}

// Line returns the line of a library's file that holds pos.
func (l *Library) Line(pos token.Pos) (file string, number int, text string, found bool) {
	i := slices.IndexFunc(l.Files, func(f *ast.File) bool { return f.FileStart <= pos && pos <= f.FileEnd })
	if i < 0 {
		return "", 0, "", false
	}
	at := Fset.PositionFor(pos, false)
	line, _, _ := bytes.Cut(l.texts[i][at.Offset-at.Column+1:], []byte("\n"))
	return at.Filename, at.Line, strings.TrimSuffix(string(line), "\r"), true
}

func addLibrary(listing Listing, texts [][]byte, edition int) (*Library, error) {
	l := &Library{Listing: listing, Edition: edition, texts: texts, embedded: map[*types.Var]embedded{}, Shim: Shim{Info: newInfo()}}
	l.docs = sync.OnceValue(func() map[string]string { return comments.Of(l.Files) })
	for i, name := range listing.Files {
		file, err := parser.ParseFile(Fset, listing.Path+"/"+filepath.Base(name), texts[i], parser.ParseComments|parser.SkipObjectResolution)
		if err == nil {
			err = refuseDirectives(file)
		}
		if err != nil {
			return nil, fmt.Errorf("package %s cannot be imported:\n\t%w", listing.Path, err)
		}
		l.Files = append(l.Files, file)
	}
	language := "go" + cmp.Or(listing.GoVersion, "1.16") // as the go command takes a module that does not say
	if version.Compare(language, "go1.26") > 0 {
		language = "go1.26"
	}
	var problems []string
	config := &types.Config{GoVersion: language, Importer: importerFunc(importLocked), Error: func(err error) { problems = append(problems, err.Error()) }}
	if l.Package, _ = config.Check(listing.Path, Fset, l.Files, l.Info); problems != nil {
		const most = 10
		return nil, fmt.Errorf("package %s does not compile:\n\t%s", listing.Path, strings.Join(problems[:min(most, len(problems))], "\n\t"))
	}
	for _, file := range l.Files {
		if err := l.embedFiles(file); err != nil {
			return nil, fmt.Errorf("package %s does not compile:\n\t%w", listing.Path, err)
		}
	}
	libraries[listing.Path], libraryOf[l.Package], shims[l.Package] = l, l, &l.Shim
	return l, nil
}

// refuseDirectives finds what only the compiler and the linker can do.
func refuseDirectives(file *ast.File) error {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if directive, _, _ := strings.Cut(comment.Text, " "); directive == "//go:linkname" {
				return errors.New(Fset.Position(comment.Pos()).String() + ": " + directive + " needs the compiler. " + UseTheCompiler)
			}
		}
	}
	return nil
}

// UseTheCompiler is the advice for a package that cannot be interpreted.
const UseTheCompiler = "Import it in a cell that begins with %%compiled"

// Package export makes a Go module of a notebook's program, with the source of the
// packages that no registry need supply, and builds it. Package eval writes the program.
package export

import (
	_ "embed"
	"fmt"
	"go/parser"
	"go/token"
	"go/version"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/loopbook/loopbook/kernel/modules"
	"github.com/loopbook/loopbook/kernel/packages"
)

//go:embed support/notebook.go
var support string

// Support returns the file of functions that a program may call for what a notebook does around its cells.
func Support() []byte {
	_, text, _ := strings.Cut(support, "//go:build ignore")
	return []byte(strings.TrimSpace(text) + "\n")
}

// Standalone returns the file that makes loop's pictures say what they do in a notebook. It reads mainFile.
func Standalone(mainFile string) []byte {
	return fmt.Appendf(nil, `package main

import (
	_ "embed"

	"%s/tutorial/standalone"
)

//go:embed %s
var ownSource string

// Tasks get the names that they had in the notebook, and recorded runs hear what they print.
var _ = func() bool { standalone.Begin(%[2]q, ownSource); return true }()
`, ourModule, mainFile)
}

// Files are a module's contents, by their paths with forward slashes.
type Files map[string][]byte

// A Module is a program with all that it needs to build.
type Module struct {
	Files
	Main string // the folder of package main: "." unless the notebook imports the package that is there
	// Downloads says that a package of Loopbook's needs modules that are not among the files.
	Downloads bool
}

const (
	ourModule = "github.com/loopbook/loopbook"
	// copies is the folder of the modules that come out of the binary.
	copies = "third_party/"
	// language is that of cells.
	language = "1.26.0"
)

// A source is a tree of packages that can be copied.
type source struct {
	module, version string // no version for the notebook's own module
	path            string // the import path of the tree's top
	files           fs.FS
}

// folder returns where a package or a module of s goes.
func (s *source) folder(importPath string) string {
	switch rest := strings.TrimPrefix(importPath, s.module); {
	case s.version == "":
		return path.Clean("./" + rest)
	case s.module == ourModule:
		return copies + "loopbook" + rest
	}
	return copies + importPath
}

// An assembly gathers the packages that a program needs.
type assembly struct {
	Module
	goMod   *modfile.File
	root    string // of the notebook's own packages
	seen    map[string]bool
	sources map[string]*source // one for each module that was copied from
}

// NewModule completes the files of package main. required is what the notebook's imports have chosen.
func NewModule(program Files, required modules.Requirements) (*Module, error) {
	if required.GoMod == "" || modfile.ModulePath([]byte(required.GoMod)) == ourModule {
		required = modules.Requirements{GoMod: "module notebook\n"}
	}
	goMod, err := modfile.Parse("go.mod", []byte(required.GoMod), nil)
	if err != nil {
		return nil, err
	}
	a := &assembly{Module{Files: Files{}, Main: "."}, goMod, required.Root, map[string]bool{}, map[string]*source{}}
	for name, text := range program {
		if err := a.addImportsOf(name, text, false); err != nil {
			return nil, err
		}
	}
	if a.seen[goMod.Module.Mod.Path] {
		a.Main = "./cmd/notebook"
	}
	for name, text := range program {
		a.Files[path.Join(a.Main, name)] = text
	}
	return &a.Module, a.writeGoMod(required.GoSum)
}

func isIn(importPath, module string) bool { return strings.HasPrefix(importPath+"/", module+"/") }

// sourceOf returns nil for a package that the go command will find.
func (a *assembly) sourceOf(importPath string) *source {
	for name, files := range ourTrees() {
		if top := ourModule + "/" + name; isIn(importPath, top) {
			return &source{ourModule, "v0.0.0", top, files}
		}
	}
	// Another module may need more of a built-in one than the binary has.
	if slices.ContainsFunc(a.goMod.Require, func(r *modfile.Require) bool { return isIn(importPath, r.Mod.Path) }) {
		return nil
	}
	if listing, isBuiltIn := packages.BuiltIn()[importPath]; isBuiltIn {
		files, _ := fs.Sub(packages.BuiltInSource(), listing.Module) // the path is valid
		return &source{listing.Module, listing.Version, listing.Module, files}
	}
	if module, files := packages.StandIn(importPath); files != nil {
		return &source{module, "v0.0.0", module, files}
	}
	if own := a.goMod.Module.Mod.Path; a.root != "" && isIn(importPath, own) {
		return &source{own, "", own, os.DirFS(a.root)}
	}
	return nil
}

// addImportsOf copies the packages that a file imports.
func (a *assembly) addImportsOf(name string, text []byte, isOurs bool) error {
	if !strings.HasSuffix(name, ".go") {
		return nil
	}
	file, _ := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly) // the compiler says what is wrong
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		if s := a.sourceOf(importPath); s == nil {
			a.Downloads = a.Downloads || isOurs && packages.LooksLikeModule(importPath)
		} else if !a.seen[importPath] {
			a.seen[importPath], a.sources[s.module] = true, s
			if err := a.addPackage(s, importPath); err != nil {
				return fmt.Errorf("copying package %s: %w", importPath, err)
			}
		}
	}
	return nil
}

var (
	embedLine  = regexp.MustCompile(`(?m)^\s*//go:embed (.*)`)
	embedWord  = regexp.MustCompile("\"[^\"]*\"|`[^`]*`|\\S+")
	sourceFile = regexp.MustCompile(`\.(go|s|S|sx|c|cc|cpp|cxx|m|f|F|f90|syso)$`)
	// C may include or link these from any folder below its own.
	includedFile = regexp.MustCompile(`\.(h|hh|hpp|hxx|inc|a|c)$`)
)

func (a *assembly) addPackage(s *source, importPath string) error {
	dir := path.Clean("./" + strings.TrimPrefix(importPath, s.path))
	entries, err := fs.ReadDir(s.files, dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		embedsTheTree := s.module == ourModule && name == "source.go"
		if entry.IsDir() || !sourceFile.MatchString(name) || strings.HasSuffix(name, "_test.go") || embedsTheTree {
			continue
		}
		if err := a.addFile(s, name); err != nil {
			return err
		}
	}
	return nil
}

// addFile copies a source file, and all that it names.
func (a *assembly) addFile(s *source, name string) error {
	text, err := fs.ReadFile(s.files, name)
	if err != nil {
		return err
	}
	a.Files[path.Join(s.folder(s.path), name)] = text
	if own := a.goMod.Go; s.version == "" && own != nil && strings.HasSuffix(name, ".go") && version.Compare("go"+own.Version, "go1.22") < 0 {
		a.Files[name] = withSharedLoopVariables(text)
	}
	for _, line := range embedLine.FindAllStringSubmatch(string(text), -1) {
		for _, word := range embedWord.FindAllString(line[1], -1) {
			matches, _ := fs.Glob(s.files, path.Join(path.Dir(name), strings.TrimPrefix(strings.Trim(word, "\"`"), "all:"))) // the compiler reports a bad pattern
			for _, match := range matches {
				if err := a.copyTree(s, match, nil); err != nil {
					return err
				}
			}
		}
	}
	if s.version == "" && strings.Contains(string(text), "#include") {
		if err := a.copyTree(s, path.Dir(name), includedFile); err != nil {
			return err
		}
	}
	return a.addImportsOf(name, text, s.module == ourModule)
}

// copyTree adds the files at or below top. only, if set, picks them.
func (a *assembly) copyTree(s *source, top string, only *regexp.Regexp) error {
	return fs.WalkDir(s.files, top, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (only == nil || only.MatchString(name)) {
			a.Files[path.Join(s.folder(s.path), name)], err = fs.ReadFile(s.files, name)
		}
		return err
	})
}

// writeGoMod drops the errors of modfile, which has none for valid paths and versions.
func (a *assembly) writeGoMod(sums string) error {
	goMod := a.goMod
	for _, r := range slices.Clone(goMod.Replace) {
		if modfile.IsDirectoryPath(r.New.Path) && !filepath.IsAbs(r.New.Path) {
			_ = goMod.AddReplace(r.Old.Path, r.Old.Version, filepath.Join(a.root, r.New.Path), "")
		}
	}
	for _, module := range slices.Sorted(maps.Keys(a.sources)) {
		if s := a.sources[module]; s.version != "" {
			folder := s.folder(module)
			a.Files[folder+"/go.mod"] = fmt.Appendf(nil, "module %s\n\ngo %s\n", module, language)
			if licence, err := fs.ReadFile(s.files, "LICENSE"); err == nil {
				a.Files[folder+"/LICENSE"] = licence
			}
			_, _ = goMod.AddRequire(module, s.version), goMod.AddReplace(module, "", "./"+folder, "")
		}
	}
	if a.Downloads {
		ours, err := modfile.Parse("required.mod", requiredMod, nil)
		if err != nil {
			return err
		}
		for _, r := range ours.Require {
			if i := slices.IndexFunc(goMod.Require, func(other *modfile.Require) bool { return other.Mod.Path == r.Mod.Path }); i < 0 {
				goMod.AddNewRequire(r.Mod.Path, r.Mod.Version, true)
			} else if semver.Compare(goMod.Require[i].Mod.Version, r.Mod.Version) < 0 {
				_ = goMod.AddRequire(r.Mod.Path, r.Mod.Version)
			}
		}
		sums += string(requiredSum)
	}
	if sums != "" {
		a.Files["go.sum"] = []byte(strings.Join(slices.Compact(slices.Sorted(strings.Lines(sums))), ""))
	}
	if goMod.Go == nil || version.Compare("go"+goMod.Go.Version, "go"+language) < 0 {
		_ = goMod.AddGoStmt(language)
	}
	goMod.SetRequireSeparateIndirect(goMod.Require)
	goMod.Cleanup()
	a.Files["go.mod"] = modfile.Format(goMod.Syntax)
	return nil
}

package eval

import (
	"context"
	"errors"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/loopbook/loopbook/kernel/modules"
	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/loop"
)

// Imported is what the go command has found for a notebook's imports. The libraries
// that are built in are not among it: see packages.BuiltIn.
type Imported struct {
	modules.Requirements
	Listings []packages.Listing // each after those that it imports
}

// importedKey is the journal's key for it. No name has a space.
const importedKey = "imported packages"

// Imported returns the modules and local packages that cells have imported so far.
func (s *Session) Imported() Imported { return s.imported }

func (s *Session) setImported(imported Imported) {
	s.imported = imported
	s.write([]Entry{record{Imported: &imported}.entry(importedKey)})
}

// forgetRequirements lets the next imports choose their versions anew.
func (s *Session) forgetRequirements() {
	if s.imported.Root != "" {
		s.setImported(Imported{Listings: s.imported.Listings})
	}
}

// forgetPackages has the next import of a package give it new variables, and run its init.
// That may register again what %reset removes, such as a flag or an SQL driver.
func (s *Session) forgetPackages() {
	if len(s.imported.Listings) > 0 {
		packages.Unload(s.imported.Listings)
		s.setImported(Imported{Requirements: s.imported.Requirements})
	}
}

// importPackage returns the package of an import declaration. One that is not in the
// binary is looked up each time, so that a local package is what its files now say.
func (c *change) importPackage(path string) (*types.Package, error) {
	if !packages.NeedsSource(path) {
		return packages.Import(path)
	}
	ctx, cancel := c.context()
	defer cancel()
	s := c.session
	found, err := s.imported.Resolve(ctx, s.folder, path, rt.Stderr())
	if err != nil && !packages.LooksLikeModule(path) && errors.Is(err, modules.ErrNoGo) {
		if _, noModule := os.Stat(filepath.Join(s.folder, "go.mod")); noModule != nil {
			err = packages.Refusal(path)
		}
	}
	if err != nil {
		return nil, err
	}
	if c.forCompiler && (found.Refusal != nil || !s.hasImported(found.Path)) {
		s.setImported(Imported{found.Requirements, s.imported.Listings})
		c.needsCompiler = c.needsCompiler || found.Refusal != nil
		if err := c.importDeclarations(found.Listings); err != nil {
			return nil, err
		}
		return c.foreign.Import(found.Path)
	} else if found.Refusal != nil {
		return nil, found.Refusal
	}
	changed, err := packages.Load(found.Listings)
	if err != nil {
		return nil, err
	}
	isNew := func(l packages.Listing) bool {
		return slices.Contains(changed, l.Path) || !slices.ContainsFunc(s.imported.Listings, func(old packages.Listing) bool { return old.Path == l.Path })
	}
	added := slices.DeleteFunc(slices.Clone(found.Listings), func(l packages.Listing) bool { return !isNew(l) })
	s.setImported(Imported{found.Requirements, append(slices.DeleteFunc(s.imported.Listings, isNew), added...)})
	s.recheckUsers(changed, c.origin)
	return packages.Import(found.Path)
}

// context ends when the change is stopped.
func (c *change) context() (context.Context, context.CancelFunc) { return untilClosed(c.stopped) }

func untilClosed(stopped <-chan struct{}) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		select {
		case <-stopped:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// recheckUsers ends the code that was compiled from the packages at paths, and compiles their users again.
func (s *Session) recheckUsers(paths []string, by *origin) {
	for library, binding := range s.libraries {
		if path := library.Listing.Path; slices.Contains(paths, path) && binding.Outdated() == "" {
			binding.Outdate("package " + path + " was changed, and imported again by " + by.name + ". Run the cell that made this value again")
		}
	}
	c := s.newChange(by)
	for key, d := range s.declared {
		used := d.piece.imports
		if d.variable != nil {
			used = d.variable.imports
		}
		for path := range maps.Values(used) {
			if slices.Contains(paths, path) {
				c.dirty[key] = true
			}
		}
	}
	if len(c.dirty) > 0 {
		c.refresh()
	}
}

// restoreImported loads the packages of another session. The users of one whose files
// no longer compile become stale.
func (c *change) restoreImported(imported Imported) {
	c.session.imported.Requirements = imported.Requirements
	for _, listing := range imported.Listings {
		if _, err := packages.Load([]packages.Listing{listing}); err == nil {
			pkg, _ := packages.Import(listing.Path) // it was just loaded
			c.packages, c.session.imported.Listings = append(c.packages, pkg), append(c.session.imported.Listings, listing)
		}
	}
}

// libraryBinding stands for all of a library's names, which change together. It is nil for other packages.
func (s *Session) libraryBinding(pkg *types.Package) *rt.Binding {
	library := packages.LibraryOf(pkg)
	if library == nil {
		return nil
	}
	if s.libraries[library] == nil {
		s.libraries[library] = new(rt.Binding)
	}
	return s.libraries[library]
}

// localPosition finds a line of a package that the user wrote, or returns zero.
func (s *Session) localPosition(pos token.Pos) loop.Position {
	for library := range s.libraries {
		if !library.Listing.IsLocal() {
			continue
		}
		if file, line, text, found := library.Line(pos); found {
			return loop.Position{File: file, Line: line, Source: text}
		}
	}
	return loop.Position{}
}

// warnOfEdits names the local packages that the cell reaches, whose files are newer than their import.
func (c *change) warnOfEdits() {
	seen := map[*types.Package]bool{}
	for queue := slices.Clone(c.checked.pkg.Imports()); len(queue) > 0; queue = queue[1:] {
		library := packages.LibraryOf(queue[0])
		if library == nil || !library.Listing.IsLocal() || seen[queue[0]] {
			continue
		}
		seen[queue[0]], queue = true, append(queue, queue[0].Imports()...)
		if library.WasEdited() {
			rt.Warn("the files of package " + library.Listing.Path + " have changed, and this cell uses the old code. Run its import again")
		}
	}
}

package eval

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/packages"
)

// A check is one run of go/types over a change and the declarations that it
// reaches. The rest of the notebook costs it nothing.
type check struct {
	declarations []*declaration
	pieces       []*piece // by position
	files        []*ast.File
	abridged     map[string]bool // the types of which some methods are left out
	pkg          *types.Package
	info         *types.Info
	errors       []types.Error
	unused       map[token.Pos]bool // the variables that a file could not declare
}

func (c *change) check() *check {
	k := c.checkOnce()
	if k.mayMissMethods() {
		c.unabridged = true
		return c.checkOnce()
	}
	return k
}

func (c *change) checkOnce() *check {
	k := &check{unused: map[token.Pos]bool{}, abridged: map[string]bool{}, pkg: types.NewPackage("main", "main"), info: &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Instances:    map[*ast.Ident]types.Instance{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}}
	c.gather(k)
	if c.statements != nil {
		defer assignLastExpression(c.entry())()
	}
	ignoring := false
	config := &types.Config{GoVersion: "go1.26", Importer: c.foreign, Error: func(err error) {
		e := err.(types.Error)
		if !strings.HasPrefix(e.Msg, "\t") {
			if ignoring = c.isNoError(e); !ignoring {
				k.errors = append(k.errors, e)
			} else if strings.Contains(e.Msg, "declared and not used") {
				k.unused[e.Pos] = true
			}
		} else if p := k.pieceAt(e.Pos); p != nil && !ignoring {
			k.errors[len(k.errors)-1].Msg += "\n\t" + p.position(e.Pos).String() + ": " + e.Msg[1:]
		}
	}}
	_ = types.NewChecker(config, packages.Fset, k.pkg, k.info).Files(k.files) // Error has heard them all
	if k.errors == nil {
		k.errors = instantiationCycle(k.info)
	}
	return k
}

// isNoError picks out what is an error in a Go file but not in a notebook.
func (c *change) isNoError(e types.Error) bool {
	switch {
	case strings.Contains(e.Msg, "already declared through import of"):
		return true // an old function keeps the package that a newer name hides
	case strings.HasSuffix(e.Msg, " is not used") && c.statements != nil:
		last := lastExpression(c.entry())
		return last != nil && (e.Pos == last.Pos() || e.Pos == ast.Unparen(last.X).Pos())
	}
	return e.Soft && !strings.HasPrefix(e.Msg, "label ") &&
		(strings.Contains(e.Msg, "and not used") || e.Msg == "missing function body")
}

// gather finds the declarations that the change reaches, and their files.
func (c *change) gather(k *check) {
	reached, queue := map[string]bool{}, []ast.Node(nil)
	var reach func(key string)
	reach = func(key string) {
		d := c.lookup(key)
		if reached[key] || d == nil {
			return
		}
		reached[key], k.declarations = true, append(k.declarations, d)
		if c.meaningOf(d).broken {
			return
		}
		if d.variable != nil {
			d.parseVariable()
			for name, t := range d.variable.leaves {
				k.pkg.Scope().Insert(types.NewTypeName(token.NoPos, k.pkg, name, t))
			}
		}
		if f := d.function(); f != nil {
			queue = append(queue, c.asChecked(d))
		} else {
			queue = append(queue, d.piece.declaration())
		}
		if c.canAbridge(d) {
			k.abridged[key] = true
			return
		}
		for method := range c.session.methods[key] {
			reach(method)
		}
	}
	own, isOwn := c.ownPieces(), map[*piece]bool{}
	for _, p := range own {
		queue, isOwn[p] = append(queue, p.declaration()), true
	}
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(c.fresh)), slices.Sorted(maps.Keys(c.dirty))) {
		reach(key)
	}
	for next := 0; next < len(queue); {
		for ; next < len(queue); next++ {
			identifiers(queue[next], func(name *ast.Ident) { reach(name.Name) })
		}
		for typeName := range k.abridged {
			for _, name := range methodNames(queue) {
				reach(typeName + "." + name)
			}
		}
	}

	live := map[*piece][]*declaration{}
	for _, d := range k.declarations {
		if !c.meaningOf(d).broken && !isOwn[d.piece] {
			live[d.piece] = append(live[d.piece], d)
		}
	}
	byPosition := func(a, b *piece) int { return cmp.Compare(a.lines.Base(), b.lines.Base()) }
	k.pieces = slices.SortedFunc(maps.Keys(live), byPosition)
	for _, p := range k.pieces {
		k.files = append(k.files, c.remainder(p, live[p]))
	}
	for _, p := range own {
		k.pieces, k.files = append(k.pieces, p), append(k.files, p.file)
	}
	slices.SortFunc(k.pieces, byPosition)
}

// asChecked returns a function without its body, unless that must be compiled.
func (c *change) asChecked(d *declaration) *ast.FuncDecl {
	f := *d.function()
	if compiles := c.forCompiler || c.fresh[d.key] == d || c.dirty[d.key] || d.isGeneric(); !compiles || c.meaningOf(d).stale != "" {
		f.Body = nil
	}
	return &f
}

// remainder returns an old piece's file, with only the given names left in it.
func (c *change) remainder(p *piece, live []*declaration) *ast.File {
	file := *p.file
	file.Decls = slices.Clone(file.Decls)
	last := &file.Decls[len(file.Decls)-1]
	group, isGroup := (*last).(*ast.GenDecl)
	if !isGroup {
		*last = c.asChecked(live[0])
		return &file
	}
	isLive := func(name *ast.Ident) bool {
		return slices.ContainsFunc(live, func(d *declaration) bool { return d.name == name })
	}
	rest := *group
	rest.Specs, *last = nil, &rest
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			if isLive(spec.Name) {
				rest.Specs = append(rest.Specs, spec)
			}
		case *ast.ValueSpec: // it stays, since it counts for iota
			blanked := *spec
			blanked.Names = slices.Clone(spec.Names)
			for i, name := range spec.Names {
				if !isLive(name) {
					blanked.Names[i] = &ast.Ident{NamePos: name.NamePos, Name: "_"}
				}
			}
			rest.Specs = append(rest.Specs, &blanked)
		}
	}
	return &file
}

func (k *check) pieceAt(pos token.Pos) *piece {
	i, _ := slices.BinarySearchFunc(k.pieces, int(pos), func(p *piece, pos int) int { return cmp.Compare(p.lines.Base()+p.lines.Size(), pos) })
	if i < len(k.pieces) && k.pieces[i].lines.Base() <= int(pos) {
		return k.pieces[i]
	}
	return nil
}

// blame returns the declarations that an error in an old piece spoils.
func (k *check) blame(p *piece, pos token.Pos) []*declaration {
	inPiece := slices.DeleteFunc(slices.Clone(k.declarations), func(d *declaration) bool { return d.piece != p })
	around := slices.DeleteFunc(slices.Clone(inPiece), func(d *declaration) bool { return pos < d.spec().Pos() || pos > d.spec().End() })
	if len(around) == 0 {
		return inPiece
	}
	return around
}

func signatureOf(obj types.Object) string {
	return types.ObjectString(obj, func(pkg *types.Package) string {
		if pkg.Path() == "main" {
			return ""
		}
		return pkg.Name()
	})
}

package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/rt"
)

type kind token.Token

func (k kind) noun() string {
	return map[token.Token]string{token.CONST: "constant", token.TYPE: "type", token.VAR: "variable", token.FUNC: "function"}[token.Token(k)]
}

// A declaration is the latest definition of a package-level name, or of a method.
type declaration struct {
	key      string // "name", or "Type.method"
	kind     kind
	origin   *origin
	piece    *piece
	name     *ast.Ident // in the piece
	variable *variable

	meaning
	uses []string // keys, and ".name" for any selector
}

// A meaning is what a check found a declaration to be.
type meaning struct {
	// fingerprint changes whenever code that uses the declaration must be compiled again.
	fingerprint string
	binding     *rt.Binding
	signature   string
	verdict
}

// A verdict says why a declaration that once compiled no longer does.
type verdict struct {
	stale  string // the whole explanation
	cause  string
	broken bool // not even its header is sound, so a check leaves it out
}

func receiverOf(key string) (typeName string, isMethod bool) {
	typeName, _, isMethod = strings.Cut(key, ".")
	return typeName, isMethod
}

// declarationsIn returns what a piece declares. Methods still lack their type in the key.
func declarationsIn(p *piece) (found []*declaration) {
	names, k := declaredBy(p.declaration()), kind(token.FUNC)
	switch decl := p.declaration().(type) {
	case *ast.GenDecl:
		k = kind(decl.Tok)
	case *ast.FuncDecl:
		if names = []*ast.Ident{decl.Name}; decl.Recv == nil && decl.Name.Name == "init" {
			return nil
		}
	}
	for _, name := range names {
		if name.Name != "_" {
			found = append(found, &declaration{key: name.Name, kind: k, origin: p.origin, piece: p, name: name})
		}
	}
	return found
}

func (d *declaration) function() *ast.FuncDecl {
	if d.kind != kind(token.FUNC) {
		return nil
	}
	return d.piece.declaration().(*ast.FuncDecl)
}

// receiver returns the type expression of a method's receiver, or nil.
func (d *declaration) receiver() ast.Expr {
	if f := d.function(); f != nil && f.Recv != nil && len(f.Recv.List) > 0 {
		return f.Recv.List[0].Type
	}
	return nil
}

// baseName returns the T of T, *T and *T[P], and whether it has type parameters.
func baseName(e ast.Expr) (name string, generic bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e.Name, false
	case *ast.StarExpr:
		return baseName(e.X)
	case *ast.IndexExpr:
		name, _ = baseName(e.X)
	case *ast.IndexListExpr:
		name, _ = baseName(e.X)
	}
	return name, true
}

// isGeneric reports whether d is a function whose callers compile its body.
func (d *declaration) isGeneric() bool {
	if receiver := d.receiver(); receiver != nil {
		_, generic := baseName(receiver)
		return generic
	}
	return d.function() != nil && d.function().Type.TypeParams != nil
}

// spec returns the syntax that defines d.
func (d *declaration) spec() ast.Node {
	if group, ok := d.piece.declaration().(*ast.GenDecl); ok && group.Tok == token.TYPE {
		return group.Specs[slices.IndexFunc(group.Specs, func(s ast.Spec) bool { return s.(*ast.TypeSpec).Name == d.name })]
	}
	return d.piece.declaration() // a constant may repeat an earlier one's expression
}

// keyOf returns the key of an object of package main, or "" if it is local.
func keyOf(obj types.Object) string {
	if obj == nil || obj.Pkg() == nil || obj.Pkg().Path() != "main" {
		return ""
	}
	if method, ok := obj.(*types.Func); ok && method.Signature().Recv() != nil {
		receiver := types.Unalias(method.Signature().Recv().Type())
		if pointer, ok := receiver.(*types.Pointer); ok {
			receiver = types.Unalias(pointer.Elem())
		}
		if named, ok := receiver.(*types.Named); ok && !types.IsInterface(named) {
			return named.Obj().Name() + "." + obj.Name()
		}
	} else if obj.Parent() == obj.Pkg().Scope() {
		return obj.Name()
	}
	return ""
}

// findUses lists what d depends on. While it is stale, any name in it may be what it lacks.
func (d *declaration) findUses(info *types.Info) []string {
	if d.variable != nil {
		return d.variable.mentions
	}
	var uses []string
	for node := range ast.Preorder(d.spec()) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			uses = append(uses, "."+node.Sel.Name)
		case *ast.Ident:
			if d.stale != "" {
				uses = append(uses, node.Name)
			} else if key := keyOf(info.Uses[node]); key != "" {
				uses = append(uses, key)
			}
		}
	}
	slices.Sort(uses)
	return slices.Compact(uses)
}

// An index maps a key to a set of keys.
type index map[string]map[string]bool

func (x index) add(from, to string) {
	if x[from] == nil {
		x[from] = map[string]bool{}
	}
	x[from][to] = true
}

func (x index) remove(from, to string) {
	if delete(x[from], to); len(x[from]) == 0 {
		delete(x, from)
	}
}

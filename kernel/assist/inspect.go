package assist

import (
	"go/ast"
	"go/doc/comment"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/packages"
)

// Inspect returns the declaration and the doc comment of the name at cursor, or
// else of the function whose arguments are being typed there.
func Inspect(c Context, source string, cursor int) (text string, found bool) {
	defer func() { _ = recover() }() // as in Complete

	cursor = clamp(source, cursor)
	start, end := wordAt(source, cursor)
	if typed, ok := magicAt(source, cursor); ok {
		for _, magic := range c.Magics {
			if magic.Text == typed.Name {
				return magic.Text + "\n\n" + magic.Signature, true
			}
		}
	}
	source = tidy(source)
	ends := openCalls(source, cursor)
	if _, inLiteral := literalAt(source, cursor); !inLiteral && token.IsIdentifier(source[start:end]) {
		ends = append(ends, end)
	}
	for _, end := range slices.Backward(ends) {
		if text, found = explain(c, source, end); found {
			break
		}
	}
	return text, found
}

// explain describes the name that ends at offset end.
func explain(c Context, source string, end int) (string, bool) {
	var v *view
	for _, cut := range []bool{false, true} {
		if v = look(c, source, end, cut); v.ident == nil {
			continue
		}
		if object := v.info.ObjectOf(v.ident); object != nil && isKnown(object) {
			return withDoc(v.declaration(object), v.docOf(object)), true
		}
	}
	if selector, ok := v.parent(1).(*ast.SelectorExpr); v.ident == nil || ok && selector.Sel == v.ident {
		return "", false
	}
	// A package's name alone is no expression, so the checker was not told of it.
	path, declared := topLevel(v.earlier)[v.ident.Name]
	if !declared {
		path, _ = packages.PathOf(v.ident.Name)
	}
	pkg, err := packages.Import(path)
	if err != nil {
		return "", false
	}
	object := types.NewPkgName(token.NoPos, v.pkg, v.ident.Name, pkg)
	return withDoc(v.declaration(object), v.docOf(object)), true
}

func isKnown(object types.Object) bool {
	_, isVar := object.(*types.Var)
	return !isVar || object.Type() != types.Typ[types.Invalid]
}

func withDoc(declaration, doc string) string {
	links := comment.Parser{LookupSym: func(_, _ string) bool { return true }}
	text := (&comment.Printer{TextCodePrefix: "    "}).Text(links.Parse(doc))
	return strings.TrimSpace(declaration + "\n\n" + string(text))
}

func (v *view) docOf(object types.Object) string {
	if imported, ok := object.(*types.PkgName); ok {
		return packages.Doc(imported.Imported().Path(), "")
	}
	object = origin(object)
	switch object.Pkg() {
	case nil:
		return builtinOf(object.Name()).doc
	case v.pkg:
		return v.commentOf(object)
	}
	return packages.Doc(object.Pkg().Path(), docKey(object))
}

// docKey names an imported object as packages.Doc does.
func docKey(object types.Object) string {
	scope := object.Pkg().Scope()
	if object.Parent() != nil {
		return object.Name()
	}
	for _, name := range scope.Names() {
		if owner, ok := scope.Lookup(name).(*types.TypeName); ok {
			member, index, _ := types.LookupFieldOrMethod(owner.Type(), true, object.Pkg(), object.Name())
			if key := name + "." + object.Name(); len(index) == 1 && origin(member) == object && packages.Doc(object.Pkg().Path(), key) != "" {
				return key
			}
		}
	}
	return "." + object.Name()
}

// origin returns the generic field or method that object is an instance of, or else object.
func origin(object types.Object) types.Object {
	switch object := object.(type) {
	case *types.Func:
		return object.Origin()
	case *types.Var:
		return object.Origin()
	}
	return object
}

// commentOf finds the comment on the declaration of one of the notebook's own names.
func (v *view) commentOf(object types.Object) (doc string) {
	for _, file := range []*ast.File{v.cell, v.earlier} {
		ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
			if ident, ok := node.(*ast.Ident); !ok || v.info.Defs[ident] != object {
				return true
			}
			var groups []*ast.CommentGroup
			switch decl := stack[len(stack)-1].(type) {
			case *ast.FuncDecl:
				groups = append(groups, decl.Doc)
			case *ast.Field:
				groups = append(groups, decl.Doc, decl.Comment)
			case *ast.TypeSpec:
				groups = append(groups, decl.Doc, decl.Comment)
			case *ast.ValueSpec:
				groups = append(groups, decl.Doc, decl.Comment)
			}
			if decl, ok := stack[max(0, len(stack)-2)].(*ast.GenDecl); ok {
				groups = append(groups, decl.Doc)
			}
			if i := slices.IndexFunc(groups, func(g *ast.CommentGroup) bool { return g != nil }); i >= 0 {
				doc = groups[i].Text()
			}
			return false
		})
	}
	return doc
}

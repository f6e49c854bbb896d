package eval

// A check sees all the methods of a type that it reaches, which would make each cell
// pay for a type with hundreds. Such a type is abridged: the check sees only the
// methods that are named. If that could make a difference, it is done again in full.

import (
	"go/ast"
	"go/token"
	"go/types"
)

// manyMethods is the number from which a type is abridged.
const manyMethods = 16

func (c *change) canAbridge(d *declaration) bool {
	if c.unabridged || len(c.session.methods[d.key]) < manyMethods || d.kind != kind(token.TYPE) || c.fresh[d.key] != nil || c.dirty[d.key] {
		return false
	}
	spec := d.spec().(*ast.TypeSpec)
	return spec.TypeParams == nil && !spec.Assign.IsValid()
}

// methodNames returns the names in nodes that could be those of methods.
func methodNames(nodes []ast.Node) (names []string) {
	for _, root := range nodes {
		for node := range ast.Preorder(root) {
			switch node := node.(type) {
			case *ast.SelectorExpr:
				names = append(names, node.Sel.Name)
			case *ast.InterfaceType:
				for _, method := range node.Methods.List {
					for _, name := range method.Names {
						names = append(names, name.Name)
					}
				}
			}
		}
	}
	return names
}

// mayMissMethods reports whether an abridged type could have misled the check. A missing
// method causes an error, unless it would be promoted, or would hide one that is.
func (k *check) mayMissMethods() bool {
	if len(k.abridged) == 0 {
		return false
	}
	for name := range k.abridged {
		if t := k.pkg.Scope().Lookup(name); t == nil || embeds(t.Type()) {
			return true
		}
	}
	for _, obj := range k.info.Defs {
		if field, ok := obj.(*types.Var); ok && field.Embedded() {
			t := types.Unalias(field.Type())
			if pointer, ok := t.(*types.Pointer); ok {
				t = types.Unalias(pointer.Elem())
			}
			if named, ok := t.(*types.Named); ok && k.abridged[keyOf(named.Obj())] {
				return true
			}
		}
	}
	return k.errors != nil
}

func (k *check) abridgedTypes() map[*types.TypeName]bool {
	objects := map[*types.TypeName]bool{}
	for name := range k.abridged {
		objects[k.pkg.Scope().Lookup(name).(*types.TypeName)] = true
	}
	return objects
}

func embeds(t types.Type) bool {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if field.Embedded() {
				return true
			}
		}
	}
	return false
}

package eval

import (
	"go/ast"
	"go/token"
	"go/types"
)

// disinherit removes what would make a program mean something else than it does when
// compiled: the earlier methods of its types, and earlier names that hide builtins.
// A bare func main, with no package clause, may build on cells that are no programs.
func (c *change) disinherit() {
	remove := func(key string) {
		old := c.session.declared[key]
		if _, own := c.fresh[key]; !own && old != nil && (c.origin.standsAlone || old.origin.isProgram) {
			c.fresh[key] = nil
		}
	}
	for _, p := range c.pieces {
		identifiers(p.declaration(), func(name *ast.Ident) {
			if types.Universe.Lookup(name.Name) != nil {
				remove(name.Name)
			}
		})
		for _, d := range declarationsIn(p) {
			old := c.session.declared[d.key]
			// The same program, run again, keeps the methods that later cells gave it.
			if d.kind == kind(token.TYPE) && old != nil && old.origin.text != c.origin.text {
				for method := range c.session.methods[d.key] {
					remove(method)
				}
			}
		}
	}
}

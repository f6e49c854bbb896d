package eval

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/packages"
)

// imports maps names to paths. A dot import goes by ". " and its path.
type imports map[string]string

// addImports reads an import declaration into the change.
func (c *change) addImports(p *piece) (problems []problem) {
	for _, spec := range p.file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		if c.importFailed && packages.NeedsSource(path) {
			continue // with no network, each would wait in turn
		}
		pkg, err := c.importPackage(path)
		if err != nil {
			c.importFailed = true
			problems = append(problems, p.problemAt(spec.Path.Pos(), err.Error()))
			continue
		}
		c.packages = append(c.packages, pkg)
		name := pkg.Name()
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if name == "." {
			name = ". " + pkg.Path()
		}
		if other, taken := c.imports[name]; taken && other != pkg.Path() {
			problems = append(problems, p.problemAt(spec.Pos(), name+" redeclared in this block"))
		} else if name != "_" {
			c.imports[name] = pkg.Path()
		} else {
			c.blankImports = append(c.blankImports, pkg.Path())
		}
	}
	return problems
}

// packageNamed returns the path of the package that name means, unless it is hidden.
func (c *change) packageNamed(name string) (path string, ok bool) {
	if path, ok = c.imports[name]; ok {
		return path, true
	}
	if path, ok = c.session.imports[name]; ok {
		return path, true
	}
	return packages.PathOf(name)
}

// importsFor returns the imports that text needs. The names that the cell declares
// hide packages, and those that its statements define may.
func (c *change) importsFor(text string, declared, defined map[string]bool) imports {
	needed, mentioned := imports{}, map[string]bool{}
	tokens := cell.Scan(text)
	word := func(i int) string { return text[tokens[i].Start:tokens[i].End] }
	for i, t := range tokens {
		if t.Kind != token.IDENT || i > 0 && tokens[i-1].Kind == token.PERIOD {
			continue
		}
		name := word(i)
		mentioned[name] = true
		_, explicit := c.imports[name]
		if i+2 >= len(tokens) || tokens[i+1].Kind != token.PERIOD || !explicit && (declared[name] || c.session.declared[name] != nil) {
			continue
		}
		if path, ok := c.packageNamed(name); ok && (explicit || !defined[name] || exports(path, word(i+2))) {
			needed[name] = path
		}
	}
	for _, all := range []imports{c.session.imports, c.imports} {
		for name, path := range all {
			for word := range mentioned {
				if !strings.HasPrefix(name, ".") {
					break
				} else if exports(path, word) {
					needed[name] = path
				}
			}
		}
	}
	return needed
}

func exports(path, name string) bool {
	pkg, err := packages.Import(path)
	return err == nil && ast.IsExported(name) && pkg.Scope().Lookup(name) != nil
}

// hidingHint explains an error in name.Member, where a declaration hides the package.
func (c *change) hidingHint(name, member string) string {
	path, ok := c.packageNamed(name)
	if !ok || !exports(path, member) {
		return ""
	}
	hider := "a variable of this cell"
	if d := c.lookup(name); d != nil {
		hider = "the " + d.kind.noun() + " from " + d.origin.name
	}
	if full, _ := packages.PathOf(name); full == path && packages.IsOurs(path) {
		path = name
	}
	return "\n\t" + name + " is " + hider + ", which hides the package. Rename it, and get the package back with: import " + strconv.Quote(path)
}

package standalone

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"runtime"
	"strings"

	"github.com/loopbook/loopbook/internal/host"
)

type line struct {
	file   string // without its folder
	number int
}

// names are those of the program's functions, by the lines on which they begin.
type names struct{ byLine func() map[line]string }

func (n names) of(f *runtime.Func) string {
	file, number := f.FileLine(f.Entry())
	if name, found := n.byLine()[line{path.Base(file), number}]; found {
		return name
	}
	if strings.Contains(file, "/loop/") && strings.HasPrefix(path.Base(file), "typed") {
		return "" // a notebook interprets the libraries' generic code, and names none of it
	}
	return host.ShortName(f)
}

var (
	cellNumber = regexp.MustCompile(`_+\d+$`) // of a name that several cells declare
	wholeCell  = regexp.MustCompile(`^(cell\d+|main|init)$`)
)

// namesIn calls a literal after the variable that it, or the nearest literal around it,
// is assigned to, or else after the function that it is in.
func namesIn(file, source string) map[line]string {
	lines, found := token.NewFileSet(), map[line]string{}
	syntax, _ := parser.ParseFile(lines, file, source, parser.SkipObjectResolution) // it has been compiled
	named := map[ast.Node]string{}
	assign := func(target, value ast.Expr) {
		if call, ok := value.(*ast.CallExpr); ok && len(call.Args) == 1 && isCoro(call.Fun) {
			value = call.Args[0]
		}
		if variable, ok := target.(*ast.Ident); ok && variable.Name != "_" {
			if literal, ok := value.(*ast.FuncLit); ok {
				named[literal] = cellNumber.ReplaceAllString(variable.Name, "")
			}
		}
	}
	ast.PreorderStack(syntax, nil, func(node ast.Node, around []ast.Node) bool {
		switch node := node.(type) {
		case *ast.AssignStmt:
			for i, value := range node.Rhs {
				assign(node.Lhs[i], value)
			}
		case *ast.ValueSpec:
			for i, value := range node.Values {
				assign(node.Names[i], value)
			}
		case *ast.FuncDecl:
			named[node] = wholeCell.ReplaceAllString(cellNumber.ReplaceAllString(node.Name.Name, ""), "")
		case *ast.FuncLit:
			for i := len(around) - 1; i >= 0 && named[node] == ""; i-- {
				named[node] = named[around[i]]
			}
		}
		if name, isFunction := named[node]; isFunction {
			at := lines.Position(node.Pos())
			found[line{path.Base(at.Filename), at.Line}] = name
		}
		return true
	})
	return found
}

// isCoro reports whether a call of e is a conversion to one of loop's types of function.
func isCoro(e ast.Expr) bool {
	if generic, ok := e.(*ast.IndexExpr); ok {
		e = generic.X
	}
	selector, ok := e.(*ast.SelectorExpr)
	return ok && (selector.Sel.Name == "Coro" || selector.Sel.Name == "Async")
}

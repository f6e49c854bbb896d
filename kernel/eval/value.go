package eval

import (
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/display"
)

var errorType = types.Universe.Lookup("error").Type()

// endsInError reports whether an expression's last value is an error.
func endsInError(t types.Type) bool {
	if tuple, ok := t.(*types.Tuple); ok {
		return tuple.Len() > 0 && endsInError(tuple.At(tuple.Len()-1).Type())
	}
	return t != nil && types.Identical(t, errorType)
}

// calleeOf returns the function or method that e calls, or nil.
func calleeOf(e ast.Expr, info *types.Info) *types.Func {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		callee, _ := typeutil.Callee(info, call).(*types.Func)
		return callee
	}
	return nil
}

func callsOurs(e ast.Expr, info *types.Info) bool {
	callee := calleeOf(e, info)
	return callee != nil && callee.Pkg() != nil && packages.IsOurs(callee.Pkg().Path())
}

func prints(callee *types.Func) bool {
	name := callee.FullName()
	return strings.HasPrefix(name, "fmt.Print") || strings.HasPrefix(name, "fmt.Fprint") ||
		name == "io.WriteString" || name == "(*os.File).Write" || name == "(*os.File).WriteString"
}

// watchUnreadErrors shows the errors that top-level calls to our packages drop,
// also in main, where a pasted program has its loop.Run.
func (c *compilation) watchUnreadErrors() {
	info, last := c.checked.info, c.shownExpression()
	bodies := []ast.Node{c.entry().Body}
	if c.origin.isProgram {
		bodies = append(bodies, c.fresh["main"].function().Body)
	}
	for _, body := range bodies {
		for _, stmt := range unreadErrors(body, last, info) {
			c.source.Watchers[ast.Unparen(stmt.X).(*ast.CallExpr).Lparen] = showUnread
		}
	}
}

func unreadErrors(body ast.Node, last *ast.ExprStmt, info *types.Info) (found []*ast.ExprStmt) {
	ast.Inspect(body, func(node ast.Node) bool {
		if stmt, ok := node.(*ast.ExprStmt); ok && stmt != last && callsOurs(stmt.X, info) && endsInError(info.TypeOf(stmt.X)) {
			found = append(found, stmt)
		}
		_, isFunction := node.(*ast.FuncLit)
		return !isFunction
	})
	return found
}

func isShown(last *ast.ExprStmt, info *types.Info) bool {
	callee := calleeOf(last.X, info)
	return !info.Types[last.X].IsVoid() && (callee == nil || !prints(callee))
}

func showUnread(err error) {
	if !failsCell(err) {
		_, _ = fmt.Fprintln(rt.Stderr(), errorText(err))
	}
}

// failsCell fails the running cell if err is the panic of a task.
func failsCell(err error) bool {
	ending := rt.TaskPanic(err)
	return ending != nil && rt.Fail(ending)
}

func errorText(err any) string { return phrase.Say("error: %s", phrase.Shown(fmt.Sprint(err))) }

// showing returns the statement that evaluates and shows the last expression.
func (r *rewriting) showing(last *ast.ExprStmt) ast.Stmt {
	if !isShown(last, r.info) {
		return last
	}
	mayFail, ours := endsInError(r.info.TypeOf(last.X)), callsOurs(last.X, r.info)
	compiled := r.compilation
	return r.call(r.hook("show", func(values ...any) {
		if compiled.takeValue != nil {
			compiled.takeValue(values[0])
			return
		}
		if mayFail {
			err, _ := values[len(values)-1].(error)
			if values = values[:len(values)-1]; err != nil {
				if !ours || !failsCell(err) {
					compiled.value = map[string]any{"text/plain": errorText(err)}
				}
				return
			}
		}
		compiled.value = bundle(values)
	}), last.Pos(), last.X)
}

func bundle(values []any) map[string]any {
	if len(values) == 0 {
		return nil
	}
	if rich, ok := display.BundleOf(values[0]); ok && len(values) == 1 {
		return rich
	}
	texts := slices.Repeat([]string{""}, len(values))
	for i, value := range values {
		if texts[i] = fmt.Sprint(printable(value)); reflect.ValueOf(value).Kind() == reflect.Func && strings.HasPrefix(texts[i], "0x") {
			texts[i] = fmt.Sprintf("%T", value) // an address says nothing
		}
	}
	forms := map[string]any{"text/plain": strings.Join(texts, " ")}
	if len(values) == 1 {
		if table := tableOf(values[0]); table != "" {
			forms["text/html"] = table
		}
	}
	return forms
}

// printable returns a pointer to a copy of value if that is one of package
// loop's, such as a Future, which says its state only through a pointer.
func printable(value any) any {
	if t := reflect.TypeOf(value); t != nil && t.Kind() == reflect.Struct && t.PkgPath() == reflect.TypeFor[loop.Promise]().PkgPath() {
		pointer := reflect.New(t)
		pointer.Elem().Set(reflect.ValueOf(value))
		if s, ok := pointer.Interface().(fmt.Stringer); ok {
			return s
		}
	}
	return value
}

package eval

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/loopbook/loopbook/internal/phrase"
)

// explain adds what the checker cannot know to one of its errors.
func (c *change) explain(p *piece, err types.Error) string {
	if name, undefined := strings.CutPrefix(err.Msg, "undefined: "); undefined {
		if d := c.lookup(name); d != nil && c.meaningOf(d).stale != "" {
			return c.meaningOf(d).stale
		} else if cell := c.session.compiledOnly[name]; cell != "" {
			return err.Msg + "\n\t" + cell + " declared it, but what a compiled cell declares ends with it. Declare it in an ordinary cell."
		} else if name == "Display" {
			return err.Msg + "\n\tThat is gophernotes's. Here display.HTML and its kin show their argument at once, and display.Show takes any value."
		}
	}
	if hint := coroutineHint(err.Msg); hint != "" {
		return err.Msg + "\n\t" + phrase.Text(hint)
	}
	if hint := c.oldVariableHint(p, err); hint != "" {
		return err.Msg + hint
	}
	for node := range ast.Preorder(p.declaration()) {
		selector, ok := node.(*ast.SelectorExpr)
		if !ok || err.Pos != selector.Pos() && err.Pos != selector.Sel.Pos() {
			continue
		}
		if name, ok := selector.X.(*ast.Ident); ok && c.checked.info.Uses[selector.Sel] == nil {
			if _, isPackage := c.checked.info.Uses[name].(*types.PkgName); !isPackage {
				return err.Msg + c.hidingHint(name.Name, selector.Sel.Name)
			}
		}
	}
	return strings.Replace(err.Msg, " in assignment to _ identifier", "", 1) // ours, of the last expression
}

// oldVariableHint explains an error in a line of the cell's declarations which uses a variable that
// its statements read and then give another type. The declarations come first, so they see the old one.
func (c *change) oldVariableHint(p *piece, err types.Error) (hint string) {
	if c.statements == nil || !slices.Contains(c.pieces, p) {
		return ""
	}
	readsOld := c.packageLevelNames(c.statements)
	for _, stmt := range c.entry().Body.List {
		for _, v := range c.variablesOf(stmt) {
			identifiers(p.declaration(), func(name *ast.Ident) {
				old, ok := c.checked.info.Uses[name].(*types.Var)
				if ok && keyOf(old) == v.Name() && readsOld[v.Name()] && !types.Identical(old.Type(), v.Type()) && p.position(name.Pos()) == p.position(err.Pos) {
					hint = "\n\tThis is still the earlier " + v.Name() + ", as the cell reads that before it declares its own. Rename the new one, or move this to a later cell."
				}
			})
		}
	}
	return hint
}

var coroutineHints = sync.OnceValue(func() map[*regexp.Regexp]string {
	const wantsCoro = `.* as (loop\.)?Coro value`
	return map[*regexp.Regexp]string{
		regexp.MustCompile(`type (loop\.Async\[|func\(\w* ?\*loop\.Task\) \(.*, error\)\))` + wantsCoro): "It has a result. Write v, err := loop.Await(t, ...), or wrap it in loop.Into(&v, ...).",
		regexp.MustCompile(`of (interface )?type error\)` + wantsCoro):                                   "That calls the coroutine. Pass it without the (t), and it is run for you.",
		regexp.MustCompile(`of type \*loop\.Task\)` + wantsCoro):                                         "That is a task. To wait for it, write loop.Join(task).",
		regexp.MustCompile(`of type func\(\)( error)?\)` + wantsCoro):                                    "A coroutine takes its task and returns an error: func(t *loop.Task) error.",
	}
})

// coroutineHint names the way out of the commonest type errors in async code.
func coroutineHint(message string) string {
	if strings.Contains(message, "Coro value") {
		for pattern, hint := range coroutineHints() {
			if pattern.MatchString(message) {
				return hint
			}
		}
	}
	return ""
}

package eval

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"unsafe"

	"github.com/loopbook/loopbook/kernel/lower"
	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/forge"
	"github.com/loopbook/loopbook/kernel/vet"
	"github.com/loopbook/loopbook/loop"
)

// A compilation takes a settled change to loaded code.
type compilation struct {
	*change
	source   lower.Source
	warnings []problem
	// variables are all that the cell declares for later cells.
	variables []ownVariable
	// globals are the variables of the cell's own, which lookup does not find yet.
	globals map[*types.Var]*declaration
	// anticipated are the names that were declared ahead of their statements, until those run.
	anticipated map[string]bool
	value       map[string]any // of the last expression
}

// An ownVariable is a variable of the cell, with its object in the cell's check.
type ownVariable struct {
	*declaration
	object types.Object
}

func (c *change) newCompilation() *compilation {
	return &compilation{change: c, globals: map[*types.Var]*declaration{}, anticipated: map[string]bool{}, source: lower.Source{
		Package: c.checked.pkg, Files: c.checked.files, Info: c.checked.info, Imports: c.packages, Entry: entryName, Retable: c.changesMethods, Partial: c.checked.abridgedTypes(),
		Hooks: map[string]any{}, Watchers: map[token.Pos]func(error){}, Stopped: c.isStopped,
	}}
}

// compile checks and lowers the change's cell.
func (c *change) compile() (*compilation, *lower.Code, *Failure) {
	problems := c.parse()
	if problems == nil {
		problems = c.checkScheduling()
	}
	if problems == nil && !c.isStopped() {
		problems = c.settle()
		c.warnOfEdits() // they may be the cause of a problem
	}
	if c.isStopped() {
		return nil, nil, stoppedFailure()
	}
	if problems == nil {
		problems = c.staleUses()
	}
	if problems != nil {
		return nil, nil, compileFailure(problems)
	}
	compiled := c.newCompilation()
	compiled.vet()
	compiled.warnOfInits()
	compiled.adoptVariables()
	if c.statements != nil {
		compiled.watchUnreadErrors()
		compiled.rewriteStatements()
	}
	if problems := compiled.embedFiles(); problems != nil {
		return nil, nil, compileFailure(problems)
	}
	compiled.planMoves()
	code, failure := compiled.lower()
	return compiled, code, failure
}

func (c *change) isStopped() bool {
	select {
	case <-c.stopped:
		return true
	default:
		return false
	}
}

func stoppedFailure() *Failure {
	return plainFailure(string(rt.Interrupted), "the cell was still being compiled, so it has changed nothing")
}

// staleUses refuses statements that name what is stale. A function may, and so may
// statements after a definition: it could be cured before it is called.
func (c *change) staleUses() (problems []problem) {
	if c.statements == nil {
		return nil
	}
	for _, stmt := range c.entry().Body.List {
		for node := range ast.Preorder(stmt) {
			if name, ok := node.(*ast.Ident); ok {
				if d := c.lookup(keyOf(c.checked.info.Uses[name])); d != nil && c.meaningOf(d).stale != "" {
					problems = append(problems, c.statements.problemAt(name.Pos(), c.meaningOf(d).stale))
				}
			}
		}
		if c.variablesOf(stmt) != nil {
			break
		}
	}
	return problems
}

func (c *compilation) vet() {
	for _, p := range c.ownPieces() {
		for _, warning := range vet.Check(packages.Fset, p.declaration(), c.checked.info) {
			c.warnings = append(c.warnings, p.problemAt(warning.Pos, warning.Message))
		}
	}
}

// adoptVariables gives the cell's package-level variables the form that outlives its syntax.
func (c *compilation) adoptVariables() {
	for key, d := range c.fresh {
		switch {
		case d == nil || d.kind != kind(token.VAR):
		case d.variable != nil:
			c.anticipated[key] = true
		default:
			delete(c.fresh, key)
			object := c.checked.info.Defs[d.name]
			adopted := c.newVariable(key, object.Type())
			c.noteInitial(adopted.variable, object, d.piece, d.piece.declaration())
			c.variables = append(c.variables, ownVariable{adopted, object})
			c.fresh[key], c.meanings[adopted] = adopted, c.meanings[d]
			delete(c.meanings, d)
		}
	}
}

func (c *compilation) lower() (*lower.Code, *Failure) {
	c.watchAwaits()
	retired := c.retirements()
	c.source.Retired = func(b *rt.Binding) bool { return retired[b] != "" }
	c.source.Position, c.source.Storage, c.source.Binding = c.position, c.storage, c.binding
	code, err := c.session.program.Lower(c.source)
	if refusal, ok := errors.AsType[*lower.Error](err); ok {
		at := problem{c.origin, 0, refusal.Message}
		if p := c.checked.pieceAt(refusal.Pos); p != nil {
			at = p.problemAt(refusal.Pos, refusal.Message)
		}
		return nil, compileFailure([]problem{at})
	}
	if errors.Is(err, lower.ErrStopped) || !c.load(code) {
		return nil, stoppedFailure()
	}
	return code, nil
}

// load reports false if Stop came first. yaegi cannot be stopped, but it shares
// nothing with the session, and so can be left to finish alone.
func (c *compilation) load(code *lower.Code) bool {
	faults := make(chan any, 1)
	go func() {
		defer func() { faults <- recover() }()
		if err := code.Load(); err != nil {
			panic(err)
		}
	}()
	select {
	case fault := <-faults:
		if fault != nil {
			panic(fault)
		}
		return true
	case <-c.stopped:
		return false
	}
}

func (c *compilation) position(pos token.Pos) loop.Position {
	if p := c.checked.pieceAt(pos); p != nil && p.offsetOf(pos) >= p.start {
		return p.position(pos)
	}
	return c.session.localPosition(pos)
}

func (c *compilation) storage(v *types.Var, t *forge.Type) (*rt.Variable, unsafe.Pointer) {
	d := c.globals[v]
	if d == nil {
		d = c.lookup(keyOf(v))
	}
	if d == nil {
		return nil, nil
	}
	address := d.variable.address(t)
	return d.variable.storage.Variable, address
}

func (c *compilation) binding(obj types.Object) *rt.Binding {
	if v, ok := obj.(*types.Var); ok && c.globals[v] != nil {
		return &c.globals[v].variable.storage.binding
	}
	if d := c.lookup(keyOf(obj)); d != nil {
		return c.bindingOf(d)
	}
	if obj == nil {
		return nil
	}
	return c.session.libraryBinding(obj.Pkg())
}

// watchAwaits reports a cancellation that is dropped unread.
func (c *compilation) watchAwaits() {
	for _, file := range c.checked.files {
		for node := range ast.Preorder(file) {
			stmt, ok := node.(ast.Stmt)
			if !ok {
				continue
			}
			if call := vet.DroppedAwait(stmt, c.checked.info); call != nil && c.source.Watchers[call.Lparen] == nil {
				c.source.Watchers[call.Lparen] = rt.DroppedAwait(c.position(call.Pos()))
			}
		}
	}
}

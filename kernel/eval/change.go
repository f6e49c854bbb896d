package eval

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/lower"
	"github.com/loopbook/loopbook/kernel/rt"
)

// A change is what a cell would do to the declarations. It touches the session
// only in commit, so a cell that does not compile changes nothing.
type change struct {
	session *Session
	origin  *origin
	stopped <-chan struct{} // nil for a change that must go through

	imports    imports
	packages   []*types.Package // that the cell imports, also as _
	pieces     []*piece         // the cell's declarations, whose errors are the cell's
	statements *piece
	temporary  []*piece

	// fresh holds the new declarations, and nil for each that is removed.
	fresh map[string]*declaration
	// dirty holds the keys of those that depend on something which has changed.
	dirty    map[string]bool
	meanings map[*declaration]*meaning
	checked  *check

	changesMethods, unabridged, importFailed bool
	// forCompiler says that the cell is a program of its own, which is never committed.
	forCompiler   bool
	foreign       importer // the packages that only this cell has
	needsCompiler bool     // one of them has cgo or assembly
	blankImports  []string
	// takeValue, if set, is called by the running cell with its last expression, which is not shown.
	takeValue func(any)
}

func (s *Session) newChange(from *origin) *change {
	return &change{
		session: s, origin: from, imports: imports{},
		fresh: map[string]*declaration{}, dirty: map[string]bool{}, meanings: map[*declaration]*meaning{},
	}
}

func (c *change) lookup(key string) *declaration {
	if d, changed := c.fresh[key]; changed {
		return d
	}
	return c.session.declared[key]
}

func (c *change) entry() *ast.FuncDecl { return c.statements.declaration().(*ast.FuncDecl) }

// ownPieces returns the cell's declarations and statements.
func (c *change) ownPieces() []*piece {
	if c.statements == nil {
		return c.pieces
	}
	return append(slices.Clip(c.pieces), c.statements)
}

// declare enters what the cell's pieces declare.
func (c *change) declare() {
	for name := range c.imports {
		if c.session.declared[name] != nil {
			c.fresh[name] = nil
		}
	}
	var methods []*declaration
	for _, p := range c.pieces {
		for _, d := range declarationsIn(p) {
			if f := d.function(); f != nil && f.Recv != nil {
				methods = append(methods, d)
			} else {
				c.fresh[d.key] = d
			}
		}
	}
	for _, d := range methods {
		if d.receiver() != nil {
			d.key = c.resolveAlias(d.receiver()) + "." + d.key
			c.fresh[d.key] = d
		}
	}
}

func (c *change) resolveAlias(receiver ast.Expr) string {
	name, _ := baseName(receiver)
	for seen := map[string]bool{}; !seen[name]; {
		seen[name] = true
		if d := c.lookup(name); d != nil && d.kind == kind(token.TYPE) && d.spec().(*ast.TypeSpec).Assign.IsValid() {
			name, _ = baseName(d.spec().(*ast.TypeSpec).Type)
		}
	}
	return name
}

// meaningOf returns what d will mean. An old verdict is given another hearing.
func (c *change) meaningOf(d *declaration) *meaning {
	if c.meanings[d] == nil {
		c.meanings[d] = &meaning{fingerprint: d.fingerprint, signature: d.signature}
		if d.stale != "" {
			c.dirty[d.key] = true
		}
	}
	return c.meanings[d]
}

// settle checks the change, and all that it disturbs, until nothing more follows.
func (c *change) settle() []problem {
	for key, d := range c.fresh {
		if d == nil {
			c.disturbAll(key, true)
		}
	}
	for {
		c.checked = c.check()
		problems, judged := c.judge()
		if disturbed := c.fingerprint(); !judged && !disturbed && !c.anticipateVariables() {
			return problems
		}
	}
}

// judge finds the old declarations that no longer compile, and the cell's own errors.
func (c *change) judge() (problems []problem, judged bool) {
	for _, err := range c.checked.errors {
		p := c.checked.pieceAt(err.Pos)
		if p == nil {
			problems = append(problems, problem{c.origin, 0, err.Msg})
			continue
		}
		message := c.explain(p, err)
		if p == c.statements || slices.Contains(c.pieces, p) {
			problems = append(problems, p.problemAt(err.Pos, message))
			continue
		}
		for _, d := range c.checked.blame(p, err.Pos) {
			f := d.function()
			inBody := f != nil && f.Body != nil && err.Pos >= f.Body.Pos() && !d.isGeneric()
			cause := fmt.Sprintf("%v no longer compiles: %s", p.position(err.Pos), message)
			judged = c.condemn(d, cause, !inBody) || judged
		}
	}
	return problems, judged
}

func (c *change) condemn(d *declaration, cause string, broken bool) (isNews bool) {
	m := c.meaningOf(d)
	if m.broken || m.stale != "" && !broken {
		return false
	}
	advice := "\nCorrect it and run its cell again"
	if d.variable != nil {
		cause, advice = "its type, "+d.variable.readable+", was changed", "\nRun the cell that defines it again ("+d.origin.name+")"
	} else if strings.Contains(cause, " is stale since ") {
		advice = "" // the cause has its own
	}
	m.verdict = verdict{fmt.Sprintf("%s is stale since %s: %s%s", d.key, c.origin.name, cause, advice), cause, broken}
	if d.cause == cause {
		m.stale = d.stale
	}
	return true
}

// fingerprint compares each checked declaration with what its name meant before.
func (c *change) fingerprint() (disturbed bool) {
	for _, d := range c.checked.declarations {
		m, obj := c.meaningOf(d), c.checked.info.Defs[d.name]
		old := c.session.declared[d.key]
		if !m.broken && obj != nil {
			m.fingerprint, m.signature = c.fingerprintOf(d, old, obj), signatureOf(obj)
			if d.variable != nil && lower.Fingerprint(obj.Type()) != d.variable.fingerprint {
				disturbed = c.condemn(d, "", true) || disturbed
			}
		}
		if old == nil || m.broken != old.broken || !m.broken && m.fingerprint != old.fingerprint {
			disturbed = c.disturbAll(d.key, old != nil) || disturbed
		}
	}
	return disturbed
}

// disturbAll marks what must be checked again now that key means something else.
func (c *change) disturbAll(key string, existed bool) (disturbed bool) {
	disturbed = c.disturbEach(c.session.users[key])
	if typeName, isMethod := receiverOf(key); isMethod {
		disturbed = c.disturbEach(c.session.users[key[len(typeName):]]) || disturbed
		users := c.session.users
		if !existed {
			users = c.session.staleUsers // a new method can mend them, and spoils nothing
		}
		disturbed = c.disturbEach(users[typeName]) || disturbed
		disturbed = c.disturbHolders(typeName, map[string]bool{}) || disturbed
		c.changesMethods = true
	}
	return disturbed
}

func (c *change) fingerprintOf(d, old *declaration, obj types.Object) string {
	fingerprint := d.kind.noun() + " " + lower.Fingerprint(obj.Type())
	switch obj := obj.(type) {
	case *types.Const:
		return fingerprint + " = " + obj.Val().ExactString()
	case *types.Func:
		if receiver := obj.Signature().Recv(); receiver != nil {
			fingerprint += " of " + lower.Fingerprint(receiver.Type())
		}
		if !d.isGeneric() {
			return fingerprint
		}
		// Its callers hold instances of its body, so any edit is a change to them.
		if old != nil && !c.dirty[d.key] && old.piece.text == d.piece.text && maps.Equal(old.piece.imports, d.piece.imports) {
			return old.fingerprint
		}
		return fmt.Sprint(fingerprint, " version ", c.session.commits)
	}
	return fingerprint
}

// disturbHolders finds the types that may embed a type, and its instances: their
// method tables follow its own.
func (c *change) disturbHolders(typeName string, seen map[string]bool) (disturbed bool) {
	seen[typeName] = true
	for holder := range c.session.holders[typeName] {
		if d := c.lookup(holder); d != nil && !seen[holder] {
			disturbed = c.disturb(d) || disturbed
			disturbed = c.disturbHolders(holder, seen) || disturbed
		}
	}
	return disturbed
}

func (c *change) disturbEach(keys map[string]bool) (disturbed bool) {
	for key := range keys {
		if d := c.lookup(key); d != nil {
			disturbed = c.disturb(d) || disturbed
		}
	}
	return disturbed
}

// disturb has d checked again, and reports whether that is news.
func (c *change) disturb(d *declaration) bool {
	if c.dirty[d.key] || c.fresh[d.key] != nil && !d.isGeneric() {
		return false
	}
	c.dirty[d.key] = true
	return true
}

// bindingOf returns the binding that d will have. A name that goes back to an
// earlier meaning gets that one's binding back, which revives its closures.
func (c *change) bindingOf(d *declaration) *rt.Binding {
	m := c.meaningOf(d)
	if m.binding == nil {
		m.binding = c.session.binding(d, m.fingerprint)
	}
	return m.binding
}

func (s *Session) binding(d *declaration, fingerprint string) *rt.Binding {
	if d.variable != nil {
		return &d.variable.storage.binding
	}
	if old := s.declared[d.key]; old != nil && old.fingerprint == fingerprint && old.binding != nil {
		return old.binding
	}
	if d.isGeneric() {
		return new(rt.Binding)
	}
	key := [2]string{d.key, fingerprint}
	if s.bindings[key] == nil {
		s.bindings[key] = new(rt.Binding)
	}
	return s.bindings[key]
}

// retirements returns the bindings that the change ends, each with the reason.
func (c *change) retirements() map[*rt.Binding]string {
	retired := map[*rt.Binding]string{}
	for key, d := range c.fresh {
		if old := c.session.declared[key]; old != nil && d == nil {
			retired[old.binding] = key + " was removed by " + c.origin.name
		}
	}
	for d, m := range c.meanings {
		if old := c.session.declared[d.key]; old != nil && old.binding != nil && old.binding != c.bindingOf(d) {
			retired[old.binding] = d.key + " was changed by " + c.origin.name
		}
		if m.stale != "" {
			retired[c.bindingOf(d)] = m.stale
		}
	}
	return retired
}

// commit makes the change part of the session. Code, if any, is loaded.
func (c *change) commit(code *lower.Code) {
	s := c.session
	if code != nil {
		c.rememberTypes(code.Undeclared)
	}
	retired := c.retirements()
	for d := range c.meanings {
		if _, ends := retired[c.bindingOf(d)]; !ends {
			c.bindingOf(d).Outdate("")
		}
	}
	if code != nil {
		code.Install()
	}
	for binding, why := range retired {
		binding.Outdate(why)
	}
	for key, d := range c.fresh {
		s.replace(key, d)
	}
	for d, m := range c.meanings {
		if d.meaning = *m; c.fresh[d.key] == d || c.dirty[d.key] || m.stale != "" {
			s.setUses(d, d.findUses(c.info()))
		}
	}
	maps.Copy(s.imports, c.imports)
	for _, path := range c.blankImports {
		if !slices.Contains(s.blankImports, path) {
			s.blankImports = append(s.blankImports, path)
		}
	}
	s.commits++
	c.journal()
}

func (c *change) info() *types.Info {
	if c.checked == nil {
		return nil
	}
	return c.checked.info
}

// release frees the positions of the pieces that did not become declarations.
func (c *change) release() {
	for _, p := range c.temporary {
		p.release()
	}
}

// replace gives key another declaration, or none.
func (s *Session) replace(key string, d *declaration) {
	typeName, isMethod := receiverOf(key)
	if d != nil {
		d.piece.owners++
	}
	if old := s.declared[key]; old != nil {
		s.setUses(old, nil)
		old.piece.owners--
		old.piece.release()
	}
	delete(s.declared, key)
	s.methods.remove(typeName, key)
	if d != nil {
		s.declared[key] = d
		delete(s.imports, key)
		if isMethod {
			s.methods.add(typeName, key)
		}
	}
}

func (s *Session) setUses(d *declaration, uses []string) {
	for _, used := range d.uses {
		s.users.remove(used, d.key)
		s.holders.remove(used, d.key)
		s.staleUsers.remove(used, d.key)
	}
	d.uses = uses
	for _, used := range uses {
		s.users.add(used, d.key)
		if d.kind == kind(token.TYPE) || isHidden(d.key) {
			s.holders.add(used, d.key)
		}
		if d.stale != "" {
			s.staleUsers.add(used, d.key)
		}
	}
}

package eval

// A cell's statements become a function. A variable that anything else uses moves out of it:
//
//	total := sum(xs)        var total int
//	                        func cell3() { total = sum(xs) }

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/embedding"
)

// addCell writes what the cell declares, and its variables. It returns the statements
// that run it, which are "" if there is nothing to run.
func (k *copying) addCell(declarations []*declaration) (statements func() string) {
	c := k.change
	k.addBlankImports()
	k.addDeclarations(declarations)
	var steps []func() string
	if !k.isOneCell {
		steps = k.initialisers()
	}
	for _, p := range c.pieces {
		switch decl := p.declaration().(type) {
		case *ast.GenDecl:
			if decl.Tok == token.VAR && k.isOneCell {
				k.addVariablesAsWritten(p, decl)
			}
		case *ast.FuncDecl:
			if decl.Recv != nil || decl.Name.Name != "init" {
				continue
			}
			text := k.draftOf(p)
			if !k.isOneCell {
				name := k.unique("", "init", c.origin)
				text.rename(decl.Name, name)
				steps = append(steps, constant(name+"()"))
			}
			k.add(constant(k.mark(p, 0) + text.String()))
		}
	}
	if c.statements != nil {
		steps = append(steps, k.statements()...)
	}
	return func() string { return joinLines(steps) }
}

func (k *copying) addBlankImports() {
	for _, path := range slices.Concat(k.change.session.blankImports, k.change.blankImports) {
		k.blankImports[path] = true
	}
}

func (k *copying) addVariablesAsWritten(p *piece, decl *ast.GenDecl) {
	text := k.draftOf(p)
	for _, spec := range decl.Specs {
		for _, name := range spec.(*ast.ValueSpec).Names {
			s := k.variableSymbol(k.info.Defs[name].(*types.Var), k.change.origin)
			s.written, s.isLocal = true, false
		}
		k.add(constant(k.embedding(p, spec.Pos()) + "var " + k.mark(p, text.offset(spec.Pos())) + text.textOf(spec)))
	}
}

// initialisers gives the cell's package-level variables their values, in Go's order.
func (k *copying) initialisers() (steps []func() string) {
	drafts := map[*piece]draft{}
	for _, p := range k.change.pieces {
		decl, isGroup := p.declaration().(*ast.GenDecl)
		if !isGroup || decl.Tok != token.VAR {
			continue
		}
		drafts[p] = k.draftOf(p)
		for _, spec := range decl.Specs {
			variables, zero := k.declareVariables(p, spec.(*ast.ValueSpec).Names)
			for _, s := range variables {
				s.isLocal = false
			}
			if spec.(*ast.ValueSpec).Values == nil {
				steps = append(steps, zero)
			}
		}
	}
	for _, initialiser := range k.info.InitOrder {
		var names []string
		for _, v := range initialiser.Lhs {
			if names = append(names, "_"); v.Name() != "_" {
				names[len(names)-1] = k.variableSymbol(v, k.change.origin).String()
			}
		}
		steps = append(steps, constant(strings.Join(names, ", ")+" = "+drafts[k.change.checked.pieceAt(initialiser.Rhs.Pos())].textOf(initialiser.Rhs)))
	}
	return steps
}

// declareVariables declares at package level those that prove to need it. It also returns
// the statements that zero the ones which an earlier cell has had.
func (k *copying) declareVariables(p *piece, names []*ast.Ident) (variables []*symbol, zero func() string) {
	var zeroes []func() string
	for _, name := range names {
		v, isVariable := k.info.ObjectOf(name).(*types.Var)
		if !isVariable || name.Name == "_" {
			continue
		}
		s, spelled := k.defined[v], k.spell(k.change, v.Type())
		if s == nil {
			s = k.variableSymbol(v, k.change.origin)
		}
		variables = append(variables, s)
		if directive := k.embedding(p, name.Pos()); !s.written {
			s.written, s.isLocal = true, s.isLocal && directive == ""
			k.add(func() string {
				if s.isLocal {
					return ""
				}
				return directive + "var " + s.String() + " " + spelled()
			})
		} else if directive != "" {
			k.notice(p.origin, "%s is declared again, and in the program does not get these files. Give it another name", name.Name)
		} else if k.info.Defs[name] != nil {
			k.noticeSharing(s)
			zeroes = append(zeroes, func() string { return s.String() + " = *new(" + spelled() + ")" })
		}
	}
	return variables, func() string { return join(zeroes, "; ") }
}

var (
	embedLine   = regexp.MustCompile(`(?m)^[ \t]*//go:embed (.*)$`)
	embedsAbove = regexp.MustCompile(`(?:[ \t]*//.*\n|\n)*[ \t]*(?:var[ \t]+)?$`)
)

// embedding returns the //go:embed lines of the variable at pos, and takes their files along.
func (k *copying) embedding(p *piece, pos token.Pos) (directives string) {
	before := p.origin.text[:p.offsetOf(pos)]
	if !strings.Contains(before, embedding.Directive) {
		return ""
	}
	for _, line := range embedLine.FindAllStringSubmatch(embedsAbove.FindString(before), -1) {
		patterns, _ := embedding.Patterns(line[1])
		files, _ := embedding.Read(k.change.session.folder, patterns) // the compiler says what is wrong with either
		for name, text := range files {
			k.data[name] = []byte(text)
		}
		directives += strings.TrimSpace(line[0]) + "\n"
		k.blankImports["embed"] = true
	}
	return directives
}

func (k *copying) statements() (steps []func() string) {
	c, entry := k.change, k.change.entry()
	for _, stmt := range entry.Body.List {
		for _, name := range definedBy(stmt) {
			if v, isVariable := k.info.Defs[name].(*types.Var); isVariable && name.Name != "_" {
				k.defined[v] = &symbol{listing: k.listing, wanted: v.Name(), cell: c.origin, isLocal: true}
			}
		}
		for _, v := range c.lastingVariablesOf(stmt) {
			k.defined[v] = k.variableSymbol(v, c.origin)
		}
	}
	text, last := k.draftOf(c.statements), c.shownExpression()
	if main := c.origin.main; main != nil && k.parsesFlags {
		flag := k.packageSymbol("flag", types.NewPackage("flag", "flag"), c.origin)
		text.replace(main.start, main.start, func() string { return flag.String() + ".Parse();" })
	}
	for _, at := range embedLine.FindAllStringIndex(text.source, -1) {
		text.replace(at[0], at[1], constant(""))
	}
	for _, stmt := range entry.Body.List {
		k.moveVariablesOut(text, stmt)
	}
	k.showUnreadErrors(text, entry.Body, last)
	if last != nil && isShown(last, k.info) {
		show := "showValue("
		if endsInError(k.info.TypeOf(last.X)) {
			show = "showResult("
		}
		k.needsSupport = true
		text.insert(last.Pos(), show)
		text.insert(last.End(), ")")
	}
	steps = append(steps, func() string { return k.mark(c.statements, 0) + text.String() })
	callsMain := false
	identifiers(entry.Body, func(name *ast.Ident) { callsMain = callsMain || keyOf(k.info.Uses[name]) == "main" })
	if c.origin.isProgram && !callsMain {
		steps = append(steps, constant(k.declaredSymbol(c, "main").String()+"()"))
	}
	return steps
}

// moveVariablesOut turns a definition into an assignment, if its variables prove to be shared.
func (k *copying) moveVariablesOut(text draft, stmt ast.Stmt) {
	var variables []*symbol
	replace := func(from, to token.Pos, with func() string) {
		text.edits = append(text.edits, edit{text.offset(from), text.offset(to), with, func() bool { return len(variables) > 0 && !variables[0].isLocal }})
	}
	switch stmt := stmt.(type) {
	case *ast.LabeledStmt:
		k.moveVariablesOut(text, stmt.Stmt)
	case *ast.AssignStmt:
		variables, _ = k.declareVariables(text.piece, definedBy(stmt))
		replace(stmt.TokPos, stmt.TokPos+2, constant("="))
	case *ast.DeclStmt:
		decl := stmt.Decl.(*ast.GenDecl)
		if decl.Tok != token.VAR {
			return
		}
		replace(decl.Pos(), max(decl.Pos()+3, decl.Lparen+1), constant(""))
		if decl.Rparen.IsValid() {
			replace(decl.Rparen, decl.Rparen+1, constant(""))
		}
		for _, spec := range decl.Specs {
			spec := spec.(*ast.ValueSpec)
			declared, zero := k.declareVariables(text.piece, spec.Names)
			if variables = slices.Concat(variables, declared); spec.Values == nil {
				replace(spec.Pos(), spec.End(), zero)
			} else if spec.Type != nil {
				replace(spec.Type.Pos(), spec.Type.End(), constant(""))
			}
		}
	}
	k.defining = append(k.defining, variables)
}

func (k *copying) showUnreadErrors(text draft, body *ast.BlockStmt, last *ast.ExprStmt) {
	for _, stmt := range unreadErrors(body, last, k.info) {
		k.needsSupport = true
		text.insert(stmt.Pos(), "showError(")
		text.insert(stmt.End(), ")")
	}
}

// lastingVariablesOf leaves out a variable that has the name of its own type, and so ends with its cell.
func (c *change) lastingVariablesOf(stmt ast.Stmt) []*types.Var {
	return slices.DeleteFunc(c.variablesOf(stmt), func(v *types.Var) bool {
		return slices.Contains(c.newVariable(v.Name(), v.Type()).variable.mentions, v.Name())
	})
}

// statementVariables declares those that the cell's statements would leave to later cells.
func (c *change) statementVariables() (all []*declaration) {
	if c.statements == nil {
		return nil
	}
	for _, stmt := range c.entry().Body.List {
		for _, v := range c.lastingVariablesOf(stmt) {
			d := c.newVariable(v.Name(), v.Type())
			c.noteInitial(d.variable, v, c.statements, stmt)
			all = append(all, d)
		}
	}
	return all
}

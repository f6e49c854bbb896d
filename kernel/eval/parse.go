package eval

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/cell"
)

const (
	maxCellBytes = 4 << 20
	maxNesting   = 1000
)

// entryName is the function that holds a cell's statements. No cell can spell it.
const entryName = "·cell"

// A parsing divides a cell among pieces.
type parsing struct {
	*change
	chunks   []cell.Chunk
	declared map[string]bool // by the cell, at package level
	defined  map[string]bool // by its statements
	problems []problem
}

// parse reads the change's cell into it.
func (c *change) parse() []problem {
	if refusal := c.origin.exceedsLimits(); refusal != nil {
		return refusal
	}
	p := &parsing{change: c, chunks: cell.Split(c.origin.text), declared: map[string]bool{}, defined: map[string]bool{}}
	for i, chunk := range p.chunks {
		if c.origin.isInMain(chunk.Start) && chunk.Kind > cell.Import && chunk.Kind != cell.Func {
			p.chunks[i].Kind = cell.Statement
		}
	}
	// Which packages a piece can see depends on what all of them declare.
	drafts := make([]*piece, len(p.chunks))
	for i, chunk := range p.chunks {
		if chunk.Kind != cell.Statement {
			drafts[i] = p.draft(chunk)
		}
	}
	if p.problems == nil {
		p.demoteVariables(drafts)
	}
	statements := p.statementText()
	if strings.TrimSpace(statements) != "" || p.declared["main"] || c.origin.steps != nil {
		c.statements = p.newPiece(0, statements, c.importsFor(statements, p.declared, nil), "func _() {", "}")
	}
	if p.problems != nil {
		if at := strayPython.FindStringSubmatchIndex(c.origin.text); at != nil {
			return []problem{{c.origin, at[2], errStrayPython.Error()}}
		}
		if offset, message, ok := cell.Advice(c.origin.text); ok {
			return []problem{{c.origin, offset, message}}
		}
		return p.problems
	}
	if c.statements != nil {
		c.entry().Name.Name = entryName
		for _, stmt := range c.entry().Body.List {
			for _, name := range definedBy(stmt) {
				p.defined[name.Name] = true
			}
		}
	}
	for i, chunk := range p.chunks {
		if chunk.Kind > cell.Import && chunk.Kind != cell.Statement {
			p.addDeclaration(drafts[i])
		}
	}
	c.declare()
	if main := c.fresh["main"]; main != nil && main.function() != nil {
		c.origin.isProgram, c.origin.standsAlone = true, p.chunks[0].Kind == cell.Package
		c.disinherit()
	}
	return p.problems
}

func (o *origin) exceedsLimits() []problem {
	if len(o.text) > maxCellBytes {
		return []problem{{o, 0, fmt.Sprintf("the cell has %d bytes, and the limit is %d: split it", len(o.text), maxCellBytes)}}
	}
	depth := 0
	for _, t := range cell.Scan(o.text) {
		if depth = max(0, depth+t.Nesting()); depth > maxNesting {
			return []problem{{o, t.Start, fmt.Sprintf("brackets nest more than %d deep", maxNesting)}}
		}
	}
	return nil
}

func (p *parsing) newPiece(start int, text string, needs imports, opening, closing string) *piece {
	made := &piece{origin: p.origin, start: start, text: text, imports: needs}
	p.problems = append(p.problems, made.parse(opening, closing)...)
	p.temporary = append(p.temporary, made)
	return made
}

// draft parses a chunk without imports.
func (p *parsing) draft(chunk cell.Chunk) *piece {
	text := p.origin.text[chunk.Start:chunk.End]
	if chunk.Kind == cell.Package {
		if words := slices.DeleteFunc(cell.Scan(text), func(t cell.Token) bool { return t.Kind == token.COMMENT || t.Kind == token.SEMICOLON }); len(words) != 2 || words[1].Kind != token.IDENT {
			p.problems = append(p.problems, problem{p.origin, chunk.End, "syntax error: expected a package's name"})
		}
		return nil
	}
	before := len(p.problems)
	draft := p.newPiece(chunk.Start, text, nil, "", "")
	switch {
	case len(p.problems) > before:
	case chunk.Kind == cell.Import:
		p.problems = append(p.problems, p.addImports(draft)...)
	default:
		for _, name := range declaredBy(draft.declaration()) {
			p.declared[name.Name] = true
		}
	}
	return draft
}

// demoteVariables makes var declarations statements, so that they run in the order
// written and can read a name's old value. Those that come before all statements
// stay declarations if the cell is a program, or if one needs a later one.
func (p *parsing) demoteVariables(drafts []*piece) {
	leading := slices.IndexFunc(p.chunks, func(c cell.Chunk) bool { return c.Kind == cell.Statement })
	if leading < 0 {
		leading = len(p.chunks)
	}
	isProgram := p.origin.main != nil || p.declared["main"] || p.declared["init"] || len(p.chunks) > 0 && p.chunks[0].Kind == cell.Package
	keep := isProgram || p.looksAhead(drafts, leading)
	for i, chunk := range p.chunks {
		if chunk.Kind == cell.Var && (!keep || i > leading) {
			p.chunks[i].Kind = cell.Statement
			for _, name := range declaredBy(drafts[i].declaration()) {
				delete(p.declared, name.Name)
			}
		}
	}
}

// looksAhead reports whether an initialiser leads to a variable that is declared after it.
func (p *parsing) looksAhead(drafts []*piece, leading int) bool {
	var specs []*ast.ValueSpec
	later, functions := map[string]bool{}, map[string][]*ast.FuncDecl{}
	for i, chunk := range p.chunks {
		if chunk.Kind == cell.Func {
			function := drafts[i].declaration().(*ast.FuncDecl)
			functions[function.Name.Name] = append(functions[function.Name.Name], function)
		} else if chunk.Kind == cell.Var && i < leading {
			for _, spec := range drafts[i].declaration().(*ast.GenDecl).Specs {
				specs = append(specs, spec.(*ast.ValueSpec))
			}
		}
	}
	for _, spec := range slices.Backward(specs) {
		seen := map[string]bool{}
		for queue := []ast.Node{spec}; len(queue) > 0; queue = queue[1:] {
			for node := range ast.Preorder(queue[0]) {
				if ident, ok := node.(*ast.Ident); ok && !seen[ident.Name] {
					if seen[ident.Name] = true; later[ident.Name] {
						return true
					}
					for _, function := range functions[ident.Name] {
						queue = append(queue, function)
					}
				}
			}
		}
		for _, name := range spec.Names {
			later[name.Name] = name.Name != "_"
		}
	}
	return false
}

// statementText is the cell with all else blanked, so that offsets still hold.
func (p *parsing) statementText() string {
	text := []byte(p.origin.text)
	for _, chunk := range p.chunks {
		for i := chunk.Start; chunk.Kind != cell.Statement && i < chunk.End; i++ {
			if text[i] != '\n' {
				text[i] = ' '
			}
		}
	}
	return string(text)
}

func (p *parsing) addDeclaration(draft *piece) {
	final := draft
	if needs := p.importsFor(draft.text, p.declared, p.defined); len(needs) > 0 {
		final = p.newPiece(draft.start, draft.text, needs, "", "")
	}
	if function, ok := final.declaration().(*ast.FuncDecl); ok && function.Body == nil {
		p.problems = append(p.problems, final.problemAt(function.Name.Pos(), "missing function body"))
	}
	for _, name := range declaredBy(final.declaration()) {
		if path, clash := p.imports[name.Name]; clash {
			p.problems = append(p.problems, final.problemAt(name.Pos(), fmt.Sprintf("%s already declared through import of package %q", name.Name, path)))
		}
	}
	p.pieces = append(p.pieces, final)
}

// declaredBy returns the package-level names that a declaration makes.
func declaredBy(decl ast.Decl) (names []*ast.Ident) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			names = append(names, decl.Name)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.ValueSpec:
				names = append(names, spec.Names...)
			case *ast.TypeSpec:
				names = append(names, spec.Name)
			}
		}
	}
	return names
}

// definedBy returns the variables that a statement may define.
func definedBy(stmt ast.Stmt) (names []*ast.Ident) {
	switch stmt := stmt.(type) {
	case *ast.LabeledStmt:
		return definedBy(stmt.Stmt)
	case *ast.DeclStmt:
		return declaredBy(stmt.Decl)
	case *ast.AssignStmt:
		for _, left := range stmt.Lhs {
			if name, ok := left.(*ast.Ident); ok && stmt.Tok == token.DEFINE {
				names = append(names, name)
			}
		}
	}
	return names
}

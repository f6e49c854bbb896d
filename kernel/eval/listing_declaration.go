package eval

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A copying enters a settled change in a listing.
type copying struct {
	*listing
	change *change
	info   *types.Info
	// defined are the variables of the cell's top-level statements.
	defined map[types.Object]*symbol
	// parsesFlags says that %% must call flag.Parse.
	parsesFlags    bool
	earlierSpawner *origin // the listing's spawner, before this cell
}

func (l *listing) newCopying(c *change) *copying {
	return &copying{l, c, c.checked.info, map[types.Object]*symbol{}, true, l.spawner}
}

// A draft is a piece's text on its way into a listing.
type draft struct {
	*passage
	piece *piece
}

func (d draft) offset(pos token.Pos) int { return d.piece.offsetOf(pos) - d.piece.start }

func (d draft) insert(pos token.Pos, text string) {
	d.replace(d.offset(pos), d.offset(pos), constant(text))
}

func (d draft) textOf(node ast.Node) string {
	return d.part(d.offset(node.Pos()), d.offset(node.End()))
}

// draftOf gives each name in a piece the one that it has in the file.
func (k *copying) draftOf(p *piece) draft {
	d := draft{&passage{source: p.text}, p}
	selected := map[*ast.Ident]bool{}
	for node := range ast.Preorder(p.declaration()) {
		k.observe(node)
		switch node := node.(type) {
		case *ast.SelectorExpr:
			selected[node.Sel] = true
		case *ast.Ident:
			if start := d.offset(node.Pos()); start >= 0 {
				if name := k.nameOf(node, selected[node]); name != nil {
					d.replace(start, start+len(node.Name), name)
				}
			}
		}
	}
	k.useUnused(d)
	return d
}

// nameOf returns nil for a name that stays as it is.
func (k *copying) nameOf(name *ast.Ident, isSelected bool) func() string {
	obj, c := k.info.Uses[name], k.change
	if obj == nil {
		obj = k.info.Defs[name]
	}
	v, isVariable := obj.(*types.Var)
	if isVariable && v.Embedded() { // a field is named after its type
		if declared := c.lookup(name.Name); declared != nil && declared.kind == kind(token.TYPE) && v.Pkg().Path() == "main" {
			return k.declaredSymbol(c, name.Name).String
		}
	}
	switch imported, isPackage := obj.(*types.PkgName); {
	case obj == nil || obj.Pkg() == nil:
	case isPackage:
		return k.packageSymbol(name.Name, imported.Imported(), c.origin).String
	case k.defined[obj] != nil:
		return k.defined[obj].String
	case keyOf(obj) != "" && isVariable:
		s := k.variableSymbol(v, c.origin)
		s.isLocal = false
		return s.String
	case c.lookup(keyOf(obj)) != nil:
		s := k.declaredSymbol(c, keyOf(obj))
		s.isUsed = s.isUsed || k.info.Uses[name] != nil
		return s.String
	case !isSelected && obj.Pkg().Path() != "main" && obj.Pkg().Scope().Lookup(name.Name) == obj: // of a dot import
		qualifier := k.packageSymbol(obj.Pkg().Name(), obj.Pkg(), c.origin)
		return func() string { return qualifier.String() + "." + name.Name }
	}
	return nil
}

// useUnused adds "_ = x" for each variable that a cell may leave unused, and a file may not.
func (k *copying) useUnused(d draft) {
	ast.PreorderStack(d.piece.declaration(), nil, func(node ast.Node, stack []ast.Node) bool {
		name, isName := node.(*ast.Ident)
		if !isName || !k.change.checked.unused[name.Pos()] {
			return true
		}
		if pos, format := placeAfter(name, stack); pos.IsValid() {
			s := k.defined[k.info.Defs[name]]
			d.edits = append(d.edits, edit{d.offset(pos), d.offset(pos), constant(fmt.Sprintf(format, "_ = "+name.Name)), func() bool { return s == nil || s.isLocal }})
		}
		return true
	})
}

// placeAfter finds where a statement can first use the variable that name defines.
func placeAfter(name *ast.Ident, stack []ast.Node) (pos token.Pos, format string) {
	inFirstCase := func(body *ast.BlockStmt) (token.Pos, string) {
		if len(body.List) == 0 {
			return body.Rbrace, "default: %s"
		}
		return body.List[0].(*ast.CaseClause).Colon + 1, " %s;"
	}
	var inner ast.Node = name
	for _, outer := range slices.Backward(stack) {
		switch outer := outer.(type) {
		case *ast.BlockStmt, *ast.CaseClause:
			return inner.End(), "; %s"
		case *ast.CommClause:
			if inner == outer.Comm {
				return outer.Colon + 1, " %s;"
			}
			return inner.End(), "; %s"
		case *ast.IfStmt:
			return outer.Body.Lbrace + 1, " %s;"
		case *ast.ForStmt:
			return outer.Body.Lbrace + 1, " %s;"
		case *ast.RangeStmt:
			return outer.Body.Lbrace + 1, " %s;"
		case *ast.SwitchStmt:
			return inFirstCase(outer.Body)
		case *ast.TypeSwitchStmt:
			return inFirstCase(outer.Body)
		}
		inner = outer
	}
	return token.NoPos, ""
}

// mark tells the compiler that what follows stands at offset in a piece.
func (k *copying) mark(p *piece, offset int) string {
	if !k.isOneCell {
		return ""
	}
	position, column := p.origin.locate(p.start + offset)
	if offset == 0 { // a directive may begin the text
		return fmt.Sprintf("//line %v:%d\n", position, column+1)
	}
	return fmt.Sprintf("/*line %v:%d*/", position, column+1)
}

// addDeclarations writes those that have no text yet, or another one.
func (k *copying) addDeclarations(all []*declaration) {
	k.noticeRemovedMethods()
	var pieces []*piece
	byPiece := map[*piece][]*declaration{}
	for _, d := range all {
		if d.kind != kind(token.VAR) && k.change.meaningOf(d).stale == "" {
			if byPiece[d.piece] = append(byPiece[d.piece], d); len(byPiece[d.piece]) == 1 {
				pieces = append(pieces, d.piece)
			}
		}
	}
	slices.SortFunc(pieces, inOrderWritten)
	for _, p := range pieces {
		if first := byPiece[p][0]; first.function() != nil {
			k.addFunction(first)
		} else {
			k.addGroup(p, byPiece[p])
		}
	}
}

// addGroup writes a declaration of types or constants.
func (k *copying) addGroup(p *piece, live []*declaration) {
	live = slices.DeleteFunc(live, func(d *declaration) bool { return k.declaredSymbol(k.change, d.key).written })
	if len(live) == 0 {
		return
	}
	for _, d := range live {
		s := k.declaredSymbol(k.change, d.key)
		if s.written = true; s.String() != d.key && d.kind == kind(token.TYPE) {
			k.notice(k.change.origin, "the type %s is called %v in the program, which %%T and reflect will show", d.key, s)
		}
	}
	text, names := k.draftOf(p), declaredBy(p.declaration())
	if len(live) < len(names) && live[0].kind == kind(token.TYPE) {
		for _, d := range live {
			k.add(constant("type " + k.mark(p, text.offset(d.name.Pos())) + text.textOf(d.spec())))
		}
		return
	}
	for _, name := range names { // they stay, since they count for iota
		if !slices.ContainsFunc(live, func(d *declaration) bool { return d.name == name }) {
			text.rename(name, "_")
		}
	}
	k.add(constant(k.mark(p, 0) + text.String()))
}

func (d draft) rename(name *ast.Ident, to string) {
	start := d.offset(name.Pos())
	d.edits = slices.DeleteFunc(d.edits, func(e edit) bool { return e.start == start && e.end > start })
	d.replace(start, d.offset(name.End()), constant(to))
}

func (k *copying) addFunction(d *declaration) {
	c, text := k.change, k.draftOf(d.piece)
	if d.key == "main" {
		k.showUnreadErrors(text, d.function().Body, nil)
	}
	text.rename(d.name, nameMark)
	s, b := k.declaredSymbol(c, d.key), &body{cell: c.origin, text: k.mark(d.piece, 0) + text.String()}
	if d.key == "main" && s.bodies != nil && !s.isUsed { // each program of a notebook has its own
		s = &symbol{listing: k.listing, wanted: d.key, cell: c.origin}
		k.symbols[[2]string{d.key, c.meaningOf(d).fingerprint}] = s
	}
	if len(s.bodies) > 0 && s.bodies[len(s.bodies)-1].text == b.text {
		return
	}
	k.noticeMethod(s)
	s.bodies = append(s.bodies, b)
	// Only "go test" calls a test, and so only its last definition counts.
	kind, wanted := d.testKind()
	isTest := func() bool { return false }
	if !k.isOneCell && kind != "" && hasSignature(d.key, c.meaningOf(d).signature, wanted) {
		isTest = func() bool { return !s.isUsed }
		k.testParts = append(k.testParts, when(func() bool { return isTest() && b == s.bodies[len(s.bodies)-1] },
			func() string { return strings.Replace(b.text, nameMark, s.String(), 1) }))
	}
	inMain := func() bool { return !isTest() }
	k.add(when(inMain, func() string { return strings.Replace(b.text, nameMark, s.nameOf(b), 1) }))
	if len(s.bodies) == 1 {
		return
	}
	k.needsSupport, k.redefining[c.origin.name] = true, true
	if len(s.bodies) == 2 {
		k.add(when(inMain, k.dispatcher(s, k.info.Defs[d.name].(*types.Func).Signature())))
	}
	if strings.Contains(b.text, "recover()") {
		k.notice(c.origin, "%s is defined again, and so cannot recover from a panic when it is itself the deferred call. Keep one definition", d.key)
	}
}

func when(holds func() bool, part func() string) func() string {
	return func() string {
		if !holds() {
			return ""
		}
		return part()
	}
}

func (s *symbol) nameOf(b *body) string {
	if len(s.bodies) == 1 {
		return s.String()
	}
	if b.name == "" {
		b.name = s.listing.unique(s.scope(), s.String(), b.cell)
	}
	return b.name
}

// dispatcher writes the function that calls the latest of s's bodies.
func (k *copying) dispatcher(s *symbol, signature *types.Signature) func() string {
	var parameters []*types.Var
	var arguments []string
	for i, parameter := range slices.Collect(signature.Params().Variables()) {
		arguments = append(arguments, fmt.Sprint("a", i+1))
		parameters = append(parameters, types.NewParam(token.NoPos, nil, arguments[i], parameter.Type()))
	}
	var results []*types.Var
	for result := range signature.Results().Variables() {
		results = append(results, types.NewParam(token.NoPos, nil, "", result.Type()))
	}
	header := k.spell(k.change, types.NewSignatureType(nil, nil, nil, types.NewTuple(parameters...), types.NewTuple(results...), signature.Variadic()))
	call, receiver := "%s("+strings.Join(arguments, ", ")+")", constant("")
	if signature.Variadic() {
		call = strings.TrimSuffix(call, ")") + "...)"
	}
	if signature.Recv() != nil {
		spelled := k.spell(k.change, signature.Recv().Type())
		call, receiver = "r."+call, func() string { return "(r " + spelled() + ") " }
	}
	if results != nil {
		call = "return " + call
	}
	return func() string {
		var text strings.Builder
		fmt.Fprintf(&text, "// %v has several definitions, and the latest that has been run counts.\nfunc %s%v%s {\nswitch {\n", s, receiver(), s, strings.TrimPrefix(header(), "func"))
		for _, b := range slices.Backward(s.bodies[1:]) {
			fmt.Fprintf(&text, "case cellNow.Load() >= %s:\n"+call+"\n", b.cell.number(), s.nameOf(b))
		}
		fmt.Fprintf(&text, "default:\n"+call+"\n}\n}", s.nameOf(s.bodies[0]))
		return text.String()
	}
}

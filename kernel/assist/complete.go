package assist

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/packages"
)

// placeholder stands for the name being typed, which may be empty or a keyword so far.
const placeholder = "_ǂ"

// Complete returns the names that could finish the word before cursor, the nearest first.
func Complete(c Context, source string, cursor int) (completion Completion) {
	cursor = clamp(source, cursor)
	defer func() {
		if recover() != nil { // the checker can trip over broken code; then there is no help
			completion = Completion{Start: cursor, End: cursor}
		}
	}()

	start, candidates := candidatesAt(c, source, cursor)
	return Completion{start, cursor, matching(candidates, source[start:cursor])}
}

func candidatesAt(c Context, source string, cursor int) (start int, candidates []Name) {
	if magic, ok := magicAt(source, cursor); ok && magic.Start < cursor {
		return magic.Start, c.Magics
	}
	start, _ = wordAt(source, cursor)
	_, code := cell.Commands(source, mayBeGo)
	if code[start:cursor] != source[start:cursor] {
		return cursor, nil // it is in a command's arguments
	}
	source = code
	if literal, ok := literalAt(source, cursor); ok {
		if chunk, _ := chunkAt(cell.Split(source), literal.Start); chunk.Kind == cell.Import && literal.Kind == token.STRING {
			return literal.Start + 1, importPaths()
		}
		return cursor, nil
	}
	before := tidy(source[:start])
	v := look(c, tidy(before+placeholder+" "+source[cursor:]), start+len(placeholder), true)
	if selector, ok := v.parent(1).(*ast.SelectorExpr); ok && selector.Sel == v.ident {
		return start, v.members(selector.X)
	}
	if strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "...") {
		return start, nil
	}
	return start, slices.Concat(v.unsetFields(), v.cellNames(), sorted(c.names()), packageNames(), v.namesOf(types.Universe), keywords())
}

// matching keeps the first candidate of each name that starts with prefix. If
// none does it ignores case, so that fmt.pr finds Println.
func matching(candidates []Name, prefix string) []Name {
	for _, fold := range []func(string) string{func(s string) string { return s }, strings.ToLower} {
		var matches []Name
		seen := map[string]bool{placeholder: true, "_": true}
		for _, candidate := range candidates {
			if strings.HasPrefix(fold(candidate.Text), fold(prefix)) && !seen[candidate.Text] {
				seen[candidate.Text] = true
				matches = append(matches, candidate)
			}
		}
		if len(matches) > 0 {
			return matches
		}
	}
	return nil
}

func sorted(names []Name) []Name {
	return slices.SortedStableFunc(slices.Values(names), func(a, b Name) int { return strings.Compare(a.Text, b.Text) })
}

// members returns what may follow x and a dot.
func (v *view) members(x ast.Expr) []Name {
	if ident, ok := x.(*ast.Ident); ok {
		if imported, ok := v.info.Uses[ident].(*types.PkgName); ok {
			return slices.DeleteFunc(v.namesOf(imported.Imported().Scope()), func(n Name) bool { return !token.IsExported(n.Text) })
		}
	}
	operand, ok := v.info.Types[x]
	if !ok {
		return nil
	}
	var names []Name
	for _, name := range memberNames(operand.Type, map[types.Type]bool{}) {
		// The checker knows which are hidden, ambiguous or need an address.
		member, _, _ := types.LookupFieldOrMethod(operand.Type, operand.Addressable(), v.pkg, name)
		if _, isMethod := member.(*types.Func); isMethod || member != nil && !operand.IsType() {
			names = append(names, v.nameOf(member))
		}
	}
	return sorted(names)
}

// memberNames lists the fields and methods of t, and of all that it embeds.
func memberNames(t types.Type, seen map[types.Type]bool) []string {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if seen[t] {
		return nil
	}
	seen[t] = true
	var names []string
	for _, method := range methodsOf(t) {
		names = append(names, method.Name())
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			names = append(names, field.Name())
			if field.Embedded() {
				names = append(names, memberNames(field.Type(), seen)...)
			}
		}
	}
	return names
}

// methodsOf returns the methods that a variable of type t has.
func methodsOf(t types.Type) []types.Object {
	if !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	var methods []types.Object
	for selection := range types.NewMethodSet(t).Methods() {
		methods = append(methods, selection.Obj())
	}
	return methods
}

// unsetFields returns the keys that a struct literal around the identifier still lacks.
func (v *view) unsetFields() []Name {
	literal, ok := v.parent(1).(*ast.CompositeLit)
	if !ok || v.info.TypeOf(literal) == nil {
		return nil
	}
	t := v.info.TypeOf(literal).Underlying()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem().Underlying()
	}
	fields, ok := t.(*types.Struct)
	if !ok {
		return nil
	}
	var names []Name
	for field := range fields.Fields() {
		isSet := slices.ContainsFunc(literal.Elts, func(element ast.Expr) bool {
			pair, ok := element.(*ast.KeyValueExpr)
			return ok && types.ExprString(pair.Key) == field.Name()
		})
		if !isSet && v.canSee(field) {
			names = append(names, v.nameOf(field))
		}
	}
	return names
}

// cellNames returns the names in scope that this cell declares, the innermost first.
func (v *view) cellNames() []Name {
	var names []Name
	scope := v.scope()
	for ; scope != v.info.Scopes[v.cell]; scope = scope.Parent() {
		for _, name := range scope.Names() {
			// A variable is not in scope in its own declaration.
			object := scope.Lookup(name)
			if found, _ := scope.LookupParent(name, v.ident.Pos()); found == scope || !v.inSameChunk(object) {
				names = append(names, v.nameOf(object))
			}
		}
	}
	own := topLevel(v.cell)
	return slices.Concat(names, v.namesOf(scope), slices.DeleteFunc(v.namesOf(v.pkg.Scope()), func(n Name) bool {
		_, declared := own[n.Text]
		return !declared
	}))
}

func (v *view) inSameChunk(object types.Object) bool {
	return v.fset.File(object.Pos()) == v.fset.File(v.ident.Pos())
}

func (v *view) namesOf(scope *types.Scope) []Name {
	var names []Name
	for _, name := range scope.Names() {
		names = append(names, v.nameOf(scope.Lookup(name)))
	}
	return names
}

func packageNames() []Name {
	var names []Name
	for _, name := range packages.Names() {
		path, _ := packages.PathOf(name)
		names = append(names, Name{name, "module", path})
	}
	return names
}

func importPaths() []Name {
	var names []Name
	for _, path := range slices.AppendSeq(packages.Paths(), maps.Keys(packages.BuiltIn())) {
		if name := path[strings.LastIndexByte(path, '/')+1:]; strings.Contains(path, ".") {
			names = append(names, Name{name, "module", path}) // ours answer to their names too
		}
		names = append(names, Name{Text: path, Kind: "module"})
	}
	return sorted(names)
}

func keywords() []Name {
	var names []Name
	for keyword := token.BREAK; keyword.IsKeyword(); keyword++ {
		names = append(names, Name{Text: keyword.String(), Kind: "keyword"})
	}
	return names
}

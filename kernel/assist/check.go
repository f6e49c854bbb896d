package assist

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/packages"
)

// A view is a checked cell, seen from one identifier in it.
//
// The checker is given an ordinary file. Declarations go at its top level, the
// latest first, because of two with one name the checker keeps the first.
// Statements go into one function, each in a block inside the one before, so
// that they can declare a name again:
//
//	x := 1          func _() {
//	x := "one"  =>      { x := 1
//	x.                  { x := "one"
//	                    { x. }}}}
//
// Each chunk is parsed alone, so a mistake spoils no other.
type view struct {
	fset          *token.FileSet
	cell, earlier *ast.File
	pkg           *types.Package
	info          *types.Info

	ident *ast.Ident // nil if the parser dropped it
	path  []ast.Node // what encloses ident, the outermost first
}

// look checks source and finds the identifier that ends at offset end. With cut,
// it ignores the rest of that chunk, which may be half written.
func look(c Context, source string, end int, cut bool) *view {
	v := &view{fset: token.NewFileSet()}
	words, qualifiers := wordsOf(source)
	v.earlier, _ = v.parse("package main\n", c.prelude(words))
	identEnd := v.assemble(source, end, cut)
	v.addImports(qualifiers)

	v.info = &types.Info{
		Types:  map[ast.Expr]types.TypeAndValue{},
		Defs:   map[*ast.Ident]types.Object{},
		Uses:   map[*ast.Ident]types.Object{},
		Scopes: map[ast.Node]*types.Scope{},
	}
	config := types.Config{Importer: importer{}, Error: func(error) {}, DisableUnusedImportCheck: true}
	v.pkg, _ = config.Check("main", v.fset, []*ast.File{v.cell, v.earlier}, v.info)

	ast.PreorderStack(v.cell, nil, func(node ast.Node, stack []ast.Node) bool {
		if ident, ok := node.(*ast.Ident); ok && ident.End() == identEnd && (v.ident == nil || v.info.ObjectOf(v.ident) == nil) {
			v.ident, v.path = ident, slices.Clone(stack)
		}
		return true
	})
	return v
}

type importer struct{}

func (importer) Import(path string) (*types.Package, error) { return packages.Import(path) }

// wordsOf returns the identifiers in source, and those of them that a dot follows.
func wordsOf(source string) (words, qualifiers []string) {
	all, dotted := map[string]bool{}, map[string]bool{}
	tokens := cell.Scan(source)
	for i, t := range tokens {
		if t.Kind == token.IDENT {
			all[source[t.Start:t.End]] = true
			if i+1 < len(tokens) && tokens[i+1].Kind == token.PERIOD && (i == 0 || tokens[i-1].Kind != token.PERIOD) {
				dotted[source[t.Start:t.End]] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(all)), slices.Sorted(maps.Keys(dotted))
}

// parse returns what can be understood of before+text, and the position of text.
func (v *view) parse(before, text string) (*ast.File, token.Pos) {
	file, _ := parser.ParseFile(v.fset, "", before+text, parser.AllErrors|parser.ParseComments|parser.SkipObjectResolution)
	if file.Name.Name == "" { // a character that no Go file may hold, straight after the clause
		file.Name = ast.NewIdent("main")
	}
	return file, file.FileStart + token.Pos(len(before))
}

// assemble builds v.cell, and returns the position that offset end has in it.
func (v *view) assemble(source string, end int, cut bool) (pos token.Pos) {
	v.cell, _ = v.parse("package main; func _() {}", "")
	block := v.cell.Decls[0].(*ast.FuncDecl).Body
	add := func(statements ...ast.Stmt) {
		inner := &ast.BlockStmt{List: statements}
		block.List = append(block.List, inner)
		block = inner
	}

	chunks := cell.Split(source)
	current, _ := chunkAt(chunks, end-1)
	isScript := slices.ContainsFunc(chunks, func(c cell.Chunk) bool { return c.Kind == cell.Statement })
	var edited *ast.FuncDecl
	for _, chunk := range chunks {
		text := source[chunk.Start:chunk.End]
		if chunk == current && cut {
			text = source[chunk.Start:end]
		}
		before := "package main\n"
		inOrder := chunk.Kind == cell.Statement || chunk.Kind == cell.Var && isScript
		if inOrder {
			before += "func _() {\n"
		}
		file, start := v.parse(before, text)
		if chunk == current {
			pos = start + token.Pos(end-chunk.Start)
		}
		if len(file.Decls) == 0 {
			continue
		}
		decl, isFunc := file.Decls[0].(*ast.FuncDecl)
		if inOrder {
			add(decl.Body.List...)
			continue
		}
		v.cell.Decls = append(v.cell.Decls, file.Decls...)
		if isFunc {
			if chunk == current {
				edited = decl
			} else {
				decl.Body = nil
			}
		}
	}
	if edited != nil && isScript && edited.Body != nil && !isGeneric(edited) {
		add(&ast.ExprStmt{X: moveBody(edited)})
	}
	slices.Reverse(v.cell.Decls)
	return pos
}

func isGeneric(decl *ast.FuncDecl) bool {
	if decl.Recv != nil {
		for node := range ast.Preorder(decl.Recv) {
			switch node.(type) {
			case *ast.IndexExpr, *ast.IndexListExpr:
				return true
			}
		}
	}
	return decl.Type.TypeParams != nil
}

// moveBody moves a function's body into a literal, which can stand where it sees
// the variables of the cell's statements.
func moveBody(decl *ast.FuncDecl) *ast.FuncLit {
	params := decl.Type.Params.List
	if decl.Recv != nil {
		params = slices.Concat(decl.Recv.List, params)
	}
	literal := &ast.FuncLit{
		Type: &ast.FuncType{Func: decl.Type.Func, Params: &ast.FieldList{List: params}, Results: decl.Type.Results},
		Body: decl.Body,
	}
	decl.Body = nil
	return literal
}

// addImports imports the packages that the cell uses without saying so.
func (v *view) addImports(qualifiers []string) {
	own, earlier := topLevel(v.cell), topLevel(v.earlier)
	imports := &ast.GenDecl{Tok: token.IMPORT, Rparen: v.cell.Package}
	for _, name := range qualifiers {
		if _, declared := own[name]; declared {
			continue
		}
		path, declared := earlier[name]
		if !declared {
			path, _ = packages.PathOf(name)
		}
		if path != "" {
			imports.Specs = append(imports.Specs, &ast.ImportSpec{
				Name: &ast.Ident{Name: name, NamePos: v.cell.Package},
				Path: &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(path), ValuePos: v.cell.Package},
			})
		}
	}
	v.cell.Decls = append(v.cell.Decls, imports)
}

// topLevel returns the names that file declares, with the paths of those that are imports.
func topLevel(file *ast.File) map[string]string {
	names := map[string]string{}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			if node.Recv == nil {
				names[node.Name.Name] = ""
			}
		case *ast.TypeSpec:
			names[node.Name.Name] = ""
		case *ast.ValueSpec:
			for _, name := range node.Names {
				names[name.Name] = ""
			}
		case *ast.ImportSpec:
			path, _ := strconv.Unquote(node.Path.Value)
			if node.Name != nil {
				names[node.Name.Name] = path
			} else if pkg, err := packages.Import(path); err == nil {
				names[pkg.Name()] = path
			}
		}
		return false
	})
	return names
}

// parent returns the node n levels above the identifier, or nil.
func (v *view) parent(n int) ast.Node {
	if n > len(v.path) {
		return nil
	}
	return v.path[len(v.path)-n]
}

// scope returns the innermost scope around the identifier.
func (v *view) scope() *types.Scope {
	for _, node := range slices.Backward(v.path) {
		switch function := node.(type) {
		case *ast.FuncDecl:
			node = function.Type
		case *ast.FuncLit:
			node = function.Type
		}
		if scope := v.info.Scopes[node]; scope != nil {
			return scope
		}
	}
	return v.info.Scopes[v.cell]
}

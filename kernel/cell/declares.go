package cell

import (
	"go/ast"
	"go/parser"
	"go/token"
)

// Declares returns the names that a cell gives to later cells, and its methods
// as "Type.Method". It passes over what does not parse.
func Declares(source string) (names []string) {
	_, source = Commands(source, LooksLikeGo)
	for _, chunk := range Split(source) {
		text := source[chunk.Start:chunk.End]
		if chunk.Kind == Statement {
			text = "func _() {" + text + "\n}"
		}
		file, err := parser.ParseFile(token.NewFileSet(), "", "package main\n"+text, parser.SkipObjectResolution)
		if err != nil || len(file.Decls) == 0 {
			continue
		}
		switch decl := file.Decls[0].(type) {
		case *ast.GenDecl:
			names = append(names, specNames(decl)...)
		case *ast.FuncDecl:
			if chunk.Kind == Statement {
				names = append(names, definedNames(decl.Body)...)
			} else {
				names = append(names, receiverPrefix(decl)+decl.Name.Name)
			}
		}
	}
	return names
}

func specNames(decl *ast.GenDecl) (names []string) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

func definedNames(body *ast.BlockStmt) (names []string) {
	for _, statement := range body.List {
		if assign, ok := statement.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE {
			for _, left := range assign.Lhs {
				if name, ok := left.(*ast.Ident); ok {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

func receiverPrefix(decl *ast.FuncDecl) string {
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		for node := range ast.Preorder(decl.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name.Name + "."
			}
		}
	}
	return ""
}

package folder

import (
	"errors"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// Cell returns the cell that a program stands for: the declarations above func
// main, and then the body of main. What stands below main is left out, so it can
// stand in for the page's earlier cells. A cell finds packages by their names,
// so only the imports that are given a name are kept.
func Cell(program string) (string, error) {
	formatted, err := format.Source([]byte(program))
	if err != nil {
		return "", err
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", formatted, parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	main := Main(file)
	if main == nil {
		return "", errors.New("it needs a func main, which holds the cell's statements")
	}
	between := func(from, to token.Pos) string {
		return string(formatted[files.Position(from).Offset:files.Position(to).Offset])
	}

	var imports string
	for _, spec := range file.Imports {
		if spec.Name != nil {
			imports += "import " + between(spec.Pos(), spec.End()) + "\n"
		}
	}
	start := file.Name.End()
	for _, decl := range file.Decls {
		if general, ok := decl.(*ast.GenDecl); ok && general.Tok == token.IMPORT {
			start = general.End()
		}
	}
	parts := []string{imports, between(start, main.Pos()), outdented(main.Body, between)}
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n"), nil
}

// Main returns the file's func main, or nil.
func Main(file *ast.File) *ast.FuncDecl {
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Name.Name == "main" && f.Recv == nil && f.Body != nil {
			return f
		}
	}
	return nil
}

// outdented returns the inside of body, one tab further left. Raw strings keep their tabs.
func outdented(body *ast.BlockStmt, between func(from, to token.Pos) string) string {
	outdent := strings.NewReplacer("\n\t", "\n").Replace
	text, from := "", body.Lbrace+1
	for node := range ast.Preorder(body) {
		if literal, ok := node.(*ast.BasicLit); ok {
			text += outdent(between(from, literal.Pos())) + literal.Value
			from = literal.End()
		}
	}
	return text + outdent(between(from, body.Rbrace))
}

// Package comments collects the doc comments of Go source.
package comments

import "go/ast"

// Of returns the doc comments of the exported names in files, keyed by "Name",
// "Type.Method" and "Type.Field". The package's own has the empty key.
func Of(files []*ast.File) map[string]string {
	docs := index{}
	for _, file := range files {
		docs.add("", file.Doc)
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				docs.addFunc(decl)
			case *ast.GenDecl:
				docs.addSpecs(decl)
			}
		}
	}
	return docs
}

type index map[string]string

// add records the first of groups that has any text.
func (docs index) add(key string, groups ...*ast.CommentGroup) {
	for _, group := range groups {
		if text := group.Text(); text != "" && docs[key] == "" {
			docs[key] = text
		}
	}
}

func (docs index) addNames(prefix string, names []*ast.Ident, groups ...*ast.CommentGroup) {
	for _, name := range names {
		if name.IsExported() {
			docs.add(prefix+name.Name, groups...)
		}
	}
}

func (docs index) addFunc(decl *ast.FuncDecl) {
	prefix := ""
	if decl.Recv != nil {
		for node := range ast.Preorder(decl.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				prefix = name.Name + "."
				break
			}
		}
	}
	docs.addNames(prefix, []*ast.Ident{decl.Name}, decl.Doc)
}

func (docs index) addSpecs(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			docs.addNames("", spec.Names, spec.Doc, spec.Comment, decl.Doc)
		case *ast.TypeSpec:
			docs.addNames("", []*ast.Ident{spec.Name}, spec.Doc, spec.Comment, decl.Doc)
			var members []*ast.Field
			switch typ := spec.Type.(type) {
			case *ast.StructType:
				members = typ.Fields.List
			case *ast.InterfaceType:
				members = typ.Methods.List
			}
			for _, member := range members {
				docs.addNames(spec.Name.Name+".", member.Names, member.Doc, member.Comment)
			}
		}
	}
}

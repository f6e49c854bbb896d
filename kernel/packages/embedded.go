package packages

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"slices"

	"github.com/loopbook/loopbook/kernel/embedding"
)

// An embedded is what one of a library's variables was given by //go:embed.
type embedded struct {
	patterns []string
	files    map[string]string
	value    reflect.Value
}

// Embedded returns the first value of a variable that has files. For others it is invalid.
func (l *Library) Embedded(v *types.Var) reflect.Value { return l.embedded[v].value }

// embedFiles reads the files of each directive in a checked file.
func (l *Library) embedFiles(file *ast.File) error {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if rest, found := embedding.CutDirective(comment.Text); found {
				if err := l.embedIn(variableBelow(file, comment.Pos()), rest); err != nil {
					return fmt.Errorf("%v: %w", Fset.Position(comment.Pos()), err)
				}
			}
		}
	}
	return nil
}

// embedIn adds the files of a directive to those that the variable has from others.
func (l *Library) embedIn(spec *ast.ValueSpec, directive string) error {
	if err := embedding.Check(spec); err != nil {
		return err
	}
	patterns, err := embedding.Patterns(directive)
	if err != nil {
		return err
	}
	v := l.Info.Defs[spec.Names[0]].(*types.Var)
	patterns = append(l.embedded[v].patterns, patterns...)
	files, err := embedding.Read(l.Listing.Dir, patterns)
	if err != nil {
		return err
	}
	value, err := embedding.Value(v.Type(), files)
	l.embedded[v] = embedded{patterns, files, reflect.ValueOf(value)}
	return err
}

// variableBelow returns the package-level variables that are declared next after pos, or nil if something else is.
func variableBelow(file *ast.File, pos token.Pos) *ast.ValueSpec {
	i := slices.IndexFunc(file.Decls, func(d ast.Decl) bool { return d.End() > pos })
	if i < 0 {
		return nil
	}
	group, ok := file.Decls[i].(*ast.GenDecl)
	if !ok || group.Tok != token.VAR || pos < group.Lparen {
		return nil
	}
	for _, spec := range group.Specs {
		if spec.Pos() > pos {
			return spec.(*ast.ValueSpec)
		}
	}
	return nil
}

// embedsEditedFiles reports whether the directives would now give other contents.
func (l *Library) embedsEditedFiles() bool {
	for _, old := range l.embedded {
		if files, err := embedding.Read(l.Listing.Dir, old.patterns); err != nil || !maps.Equal(files, old.files) {
			return true
		}
	}
	return false
}

package export

import (
	"bytes"
	"fmt"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"slices"
)

// withSharedLoopVariables keeps the meaning of a file from before Go 1.22, whose loops have one
// variable for all turns, in a module that has the language of cells. Its lines keep their numbers.
func withSharedLoopVariables(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.PackageClauseOnly|parser.ParseComments)
	if err != nil {
		return text // the compiler says what is wrong
	}
	var needs constraint.Expr = &constraint.TagExpr{Tag: "go1.21"}
	older := needs // with the "+build" lines, which count only if there is no other
	for _, group := range file.Comments {
		for _, comment := range group.List {
			own, err := constraint.Parse(comment.Text)
			switch {
			case err != nil || comment.Pos() > file.Package:
			case constraint.IsGoBuild(comment.Text):
				start := int(comment.Pos() - file.FileStart)
				return slices.Concat(text[:start], fmt.Append(nil, "//go:build ", &constraint.AndExpr{X: needs, Y: own}), text[start+len(comment.Text):])
			default:
				older = &constraint.AndExpr{X: older, Y: own}
			}
		}
	}
	return fmt.Appendf(nil, "//go:build %v\n\n//line :1:1\n%s", older, text)
}

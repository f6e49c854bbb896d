package eval

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/embedding"
)

// embedFiles reads the files that the cell's //go:embed lines name, for its variables.
func (c *compilation) embedFiles() (problems []problem) {
	text := c.origin.text
	if !strings.Contains(text, embedding.Directive) {
		return nil
	}
	var patterns []string
	first := -1 // the offset of the first directive that is waiting for its variable
	for _, t := range append(cell.Scan(text), cell.Token{Kind: token.EOF, Start: len(text), End: len(text)}) {
		rest, isDirective := embedding.CutDirective(text[t.Start:t.End])
		switch {
		case t.Kind == token.COMMENT && isDirective:
			more, err := embedding.Patterns(rest)
			if before := strings.TrimRight(text[:t.Start], " \t"); before != "" && !strings.HasSuffix(before, "\n") {
				err = errors.New("misplaced go:embed directive: it needs a line of its own, above the variable")
			}
			if err != nil {
				problems = append(problems, problem{c.origin, t.Start, err.Error()})
			} else if patterns = append(patterns, more...); first < 0 {
				first = t.Start
			}
		case first >= 0 && t.Kind != token.COMMENT && t.Kind != token.VAR:
			if err := c.embedIn(t.Start, patterns); err != nil {
				problems = append(problems, problem{c.origin, first, err.Error()})
			}
			patterns, first = nil, -1
		}
	}
	return problems
}

// embedIn gives files to the variable whose name is at offset.
func (c *compilation) embedIn(offset int, patterns []string) error {
	spec := c.valueSpecAt(offset)
	if err := embedding.Check(spec); err != nil {
		return err
	}
	object := c.checked.info.Defs[spec.Names[0]]
	i := slices.IndexFunc(c.variables, func(own ownVariable) bool { return own.object == object })
	if i < 0 && object.Name() != "_" {
		return errors.New("go:embed cannot apply to var inside func or block")
	}
	files, err := embedding.Read(c.session.folder, patterns)
	if err != nil {
		return fmt.Errorf("%w\n\tPatterns are relative to the notebook's folder, %s", err, c.session.folder)
	}
	value, err := embedding.Value(object.Type(), files)
	if err == nil && i >= 0 {
		c.variables[i].variable.embedded, c.variables[i].variable.initial = reflect.ValueOf(value), nil
	}
	return err
}

// valueSpecAt returns the declaration of variables that begins at offset, or nil.
func (c *compilation) valueSpecAt(offset int) *ast.ValueSpec {
	for _, p := range c.ownPieces() {
		for node := range ast.Preorder(p.declaration()) {
			if spec, ok := node.(*ast.ValueSpec); ok && p.offsetOf(spec.Pos()) == offset {
				if _, isVariable := c.checked.info.Defs[spec.Names[0]].(*types.Var); isVariable {
					return spec
				}
			}
		}
	}
	return nil
}

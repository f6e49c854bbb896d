package eval

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"

	"github.com/loopbook/loopbook/kernel/parameter"
)

// parameters turns the cell that papermill or loopbook run has injected into Go, and
// returns any other as it is. A parameter keeps the type that the notebook gave it.
func (s *Session) parameters(from *origin) (*origin, *Failure) {
	assignments, injected := parameter.Parse(from.text)
	if !injected {
		return from, nil
	}
	var code strings.Builder
	var problems []problem
	for _, a := range assignments {
		statement, err := s.assignParameter(a)
		if err != nil {
			problems = append(problems, problem{from, a.Offset, fmt.Sprintf("parameter %s: %v", a.Name, err)})
		}
		code.WriteString("\n" + statement)
	}
	if problems != nil {
		return nil, compileFailure(problems)
	}
	return newOrigin(from.name, code.String(), 1), nil
}

func (s *Session) assignParameter(a parameter.Assignment) (statement string, err error) {
	d := s.declared[a.Name]
	if d == nil {
		literal, err := a.Value.Go(types.Universe.Lookup("any").Type())
		return a.Name + " := " + literal, err
	}
	if d.kind != kind(token.VAR) && d.kind != kind(token.CONST) {
		return "", fmt.Errorf("it is a %s, not a variable or a constant", d.kind.noun())
	}
	trial, ok := s.try(a.Name)
	defer trial.release()
	if !ok {
		return "", fmt.Errorf("%s", d.stale)
	}
	t := trial.checked.pkg.Scope().Lookup(a.Name).Type()
	literal, err := a.Value.Go(t)
	if d.kind == kind(token.VAR) {
		return a.Name + " = " + literal, err
	}
	if basic, ok := t.(*types.Basic); ok && basic.Info()&types.IsUntyped != 0 {
		return "const " + a.Name + " = " + literal, err
	}
	return "const " + a.Name + " " + parameter.Spell(t) + " = " + literal, err
}

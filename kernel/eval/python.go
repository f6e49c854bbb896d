package eval

import (
	"errors"
	"regexp"
	"strings"

	"github.com/loopbook/loopbook/internal/python"
	"github.com/loopbook/loopbook/kernel/rt"
)

// NoPython is the name of a Python cell's failure where there is no Python.
const NoPython = "no Python"

// strayPython finds the command in a cell that was taken for Go.
var strayPython = regexp.MustCompile(`(?m)^[ \t]*(` + python.Command + `)\b`)

var errStrayPython = errors.New(python.Command + " must be the cell's first line, with no comment or code above it")

func (s *Session) runPython(scope *rt.Scope, from *origin) Outcome {
	c, err := python.Parse(from.name, from.text)
	if err != nil {
		return Outcome{Failure: compileFailure([]problem{{from, strings.Index(from.text, "%"), err.Error()}})}
	}
	ended, err := s.python.Run(c, scope.Stopped())
	if missing, ok := errors.AsType[*python.MissingError](err); ok {
		lines := []string{"This cell is Python, and " + missing.Cause() + ".", missing.Advice() + "."}
		return Outcome{Failure: &Failure{Name: NoPython, Message: missing.Cause(), Traceback: lines}}
	}
	if ended.Error != "" {
		return Outcome{Failure: &Failure{Name: ended.Error, Message: ended.Message, Traceback: ended.Traceback}}
	}
	return textOutcome(ended.Value)
}

// EndPython ends Python, and with it a cell that does not heed Interrupt. It may
// be called while a cell runs, and does not wait.
func (s *Session) EndPython() { s.python.Kill() }

// pythonCompleteness has a console run a Python cell at its first empty line.
func pythonCompleteness(source string) (state Completeness, indent string) {
	last := source[strings.LastIndex(source, "\n")+1:]
	if strings.TrimSpace(last) == "" {
		return Complete, ""
	}
	indent = last[:len(last)-len(strings.TrimLeft(last, " \t"))]
	if strings.HasSuffix(last, ":") {
		indent += "    "
	}
	return Incomplete, indent
}

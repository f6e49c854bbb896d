package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/python"
	"github.com/loopbook/loopbook/internal/shell"
	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/rt"
)

// A command is a magic, or a line for the shell. It has one of the three functions.
type command struct {
	names      []string
	args, help string // with no help it is not listed

	// do carries out a line, and returns what to show.
	do    func(*call) (shown string, err error)
	place place
	// instead runs the cell's Go in another way, after the other commands.
	instead func(c *call, code *origin) Outcome
	// whole is given all that follows it, commands included.
	whole func(c *call, rest *origin) Outcome
}

// A place says when a command runs that stands below some of its cell's Go.
type place int

const (
	first   place = iota // before all the Go
	inOrder              // between the statements around it
	topOnly              // never: it would change what that Go means
)

// A call is a command as a cell has it.
type call struct {
	cell.Command
	*command
	session *Session
	scope   *rt.Scope
	from    *origin
}

// A step is a command that runs among a cell's statements.
type step struct {
	offset int
	run    func()
}

func (s *Session) runMagic(scope *rt.Scope, from *origin) Outcome {
	if python.IsCell(from.text) {
		return s.runPython(scope, from)
	}
	if line, body, ok := cell.Verbatim(from.text); ok {
		return (&call{line, commandNamed(line.Name), s, scope, from}).runVerbatim(body)
	}
	from, failure := s.parameters(from)
	if failure != nil {
		return Outcome{Failure: failure}
	}
	code, lines := s.withoutCommands(from)
	if lines == nil {
		return s.withArguments(func() Outcome { return s.runGo(scope, code) })
	}
	chunks := cell.Split(code.text)
	var calls []*call
	for _, line := range lines {
		c := &call{line, commandNamed(line.Name), s, scope, from}
		if err := c.check(calls, len(chunks) > 0 && chunks[0].Start < c.Start); err != nil {
			return Outcome{Failure: compileFailure([]problem{{from, c.Start, err.Error()}})}
		}
		if calls = append(calls, c); c.whole != nil {
			break
		}
	}
	return s.runCalls(calls, code, chunks)
}

// withoutCommands returns a cell's Go, and the lines that were blanked in it.
func (s *Session) withoutCommands(from *origin) (code *origin, lines []cell.Command) {
	lines, text := cell.Commands(from.text, s.isNegation)
	if lines == nil {
		return from, nil
	}
	code = newOrigin(from.name, text, from.firstLine)
	for _, line := range slices.Backward(lines) {
		code.noteMain(line)
	}
	return code, lines
}

// check says why a call cannot be run. Then none of its cell is.
func (c *call) check(earlier []*call, belowGo bool) error {
	if c.command == nil {
		if meant := commandLike(c.Name); meant != "" {
			return fmt.Errorf("there is no magic %s; did you mean %s?", c.Name, meant)
		}
		return fmt.Errorf("there is no magic %s. %%help lists those that there are", c.Name)
	}
	if belowGo && c.Name == python.Command { // what is above is more likely Python, such as a comment
		return errStrayPython
	}
	if belowGo && (c.place == topOnly || strings.HasPrefix(c.Name, "%%") && c.Name != "%%") {
		return fmt.Errorf("%s must stand above the Go of its cell", c.Name)
	}
	if i := slices.IndexFunc(earlier, func(e *call) bool { return e.instead != nil }); i >= 0 && c.do == nil {
		return fmt.Errorf("%s cannot follow %s in one cell", c.Name, earlier[i].Name)
	}
	if c.args == "" && c.help != "" && c.Args != "" {
		return fmt.Errorf("%s has a line to itself, and takes no arguments", c.Name)
	}
	return nil
}

func (s *Session) runCalls(calls []*call, code *origin, chunks []cell.Chunk) (outcome Outcome) {
	last := calls[len(calls)-1]
	runGo := func() Outcome { return s.runGo(last.scope, code) }
	// Imports are found before the cell starts, so commands between them cannot wait for that.
	begins := slices.IndexFunc(chunks, func(c cell.Chunk) bool { return c.Kind > cell.Import })
	if i := slices.IndexFunc(calls, func(c *call) bool { return c.instead != nil }); i >= 0 {
		runGo, begins = func() Outcome { return calls[i].instead(calls[i], code) }, -1
	} else if len(chunks) == 0 {
		runGo = nil
	}
	var failed *Failure
	for _, c := range calls {
		switch {
		case c.whole != nil:
			return c.whole(c, newOrigin(code.name, cell.Blank(c.from.text, 0, c.End), code.firstLine))
		case c.do == nil:
		case c.place == inOrder && begins >= 0 && chunks[begins].Start < c.Start:
			code.steps = append(code.steps, step{c.Start, func() {
				if failed = c.runAside(); failed != nil {
					c.scope.Interrupt()
					rt.ExitIfStopped()
				}
			}})
		case c == last && runGo == nil:
			shown, err := c.do(c)
			return Outcome{Value: textOutcome(shown).Value, Failure: c.failure(err)}
		default:
			if failed = c.runAside(); failed != nil {
				return Outcome{Failure: failed}
			}
		}
	}
	if outcome = s.withArguments(runGo); failed != nil {
		return Outcome{Failure: failed}
	}
	return outcome
}

// runAside runs a call whose text is not the cell's value.
func (c *call) runAside() *Failure {
	shown, err := c.do(c)
	if shown != "" {
		_, _ = fmt.Fprintln(rt.Stderr(), shown)
	}
	return c.failure(err)
}

func (c *call) failure(err error) *Failure {
	if err == nil {
		return nil
	}
	failure := plainFailure("error", c.Name+": "+err.Error())
	if errors.Is(err, shell.ErrStopped) {
		failure = plainFailure(string(rt.Interrupted), err.Error())
	}
	at, _ := c.from.locate(c.Start)
	failure.Traceback = slices.Concat(failure.Traceback, []string{""}, strings.Split(rt.Trace{{Position: at}}.String(), "\n"))
	return failure
}

func textOutcome(text string) Outcome {
	if text == "" {
		return Outcome{}
	}
	return Outcome{Value: map[string]any{"text/plain": text}}
}

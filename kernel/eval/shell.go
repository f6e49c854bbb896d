package eval

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/shell"
	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/rt"
)

// isNegation reports whether the end of a cell, which begins with !, is Go: !done is, and !ls -l is not.
func (s *Session) isNegation(before, rest string) bool {
	if cell.LooksLikeGo(before, rest) {
		return true
	}
	expression, err := parser.ParseExpr(strings.TrimRight(rest, "; \t\n"))
	if err != nil {
		return false
	}
	var names []string
	identifiers(expression, func(name *ast.Ident) { names = append(names, name.Name) })
	own := cell.Declares(before)
	// What the cell itself declares has no type yet, and what is stale has none any more.
	if slices.ContainsFunc(names, func(name string) bool {
		return slices.Contains(own, name) || s.declared[name] != nil && s.declared[name].stale != ""
	}) {
		_, isLogic := expression.(*ast.UnaryExpr)
		if binary, ok := expression.(*ast.BinaryExpr); ok {
			isLogic = slices.Contains([]token.Token{token.LAND, token.LOR, token.EQL, token.NEQ}, binary.Op)
		}
		return isLogic
	}
	trial, ok := s.try(rest)
	trial.release()
	return ok
}

// try checks Go that imports nothing, and changes nothing. The caller releases the change.
func (s *Session) try(source string) (c *change, compiles bool) {
	c = s.newChange(newOrigin("", source, 1))
	return c, c.parse() == nil && c.settle() == nil
}

func runShellLine(c *call) (string, error) { return "", c.runLine("") }

// runLine only mentions an exit status, as IPython and gonb do: grep has one for finding nothing.
func (c *call) runLine(folder string) error {
	if c.Args == "" {
		return errors.New("write a command for the shell after it, as in !go version")
	}
	cmd := shell.Line(strings.ReplaceAll(c.Args, "\\\n", " "))
	cmd.Dir = folder
	var feed func(io.Writer, <-chan struct{})
	if c.session.typesInput {
		c.session.typesInput, feed = false, c.session.typeInput
	}
	err := c.runProgram(cmd, feed)
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		_, err = fmt.Fprintln(rt.Stderr(), err)
	}
	return err
}

func (c *call) runProgram(cmd *exec.Cmd, feed func(io.Writer, <-chan struct{})) error {
	return shell.Run(cmd, shell.Streams{Feed: feed, Stdout: c.session.config.Stdout, Stderr: c.session.config.Stderr}, c.scope.Stopped())
}

func withInputs(c *call) (string, error) {
	c.session.typesInput = true
	return "", nil
}

func (s *Session) typeInput(stdin io.Writer, done <-chan struct{}) {
	for s.config.ReadLine != nil {
		line, err := s.config.ReadLine(done)
		if err == nil {
			_, err = io.WriteString(stdin, line+"\n")
		}
		if err != nil {
			return
		}
	}
}

// editRequirements runs a line in a folder that holds only the go.mod and go.sum that imports use.
func editRequirements(c *call) (shown string, err error) {
	s := c.session
	edited, err := s.imported.Edit(s.folder, func(scratch string) error {
		err := c.runLine(scratch)
		if _, missing := os.Stat(filepath.Join(scratch, "go.work")); missing == nil {
			shown = "The go.work is dropped: " + noWorkspace
		}
		return err
	})
	if err == nil {
		s.setImported(Imported{edited, s.imported.Listings})
	}
	return shown, err
}

// runVerbatim runs a cell that holds a file or a script.
func (c *call) runVerbatim(body string) Outcome {
	if body != "" && !strings.HasSuffix(body, "\n") {
		body += "\n"
	}
	if c.Name == "%%writefile" {
		file, err := c.createFile()
		if err == nil {
			_, err = file.WriteString(body)
			err = cmp.Or(err, file.Close())
		}
		if err != nil {
			return Outcome{Failure: c.failure(err)}
		}
		return textOutcome(fmt.Sprintf("Wrote %d bytes to %s.", len(body), file.Name()))
	}
	argv, err := c.Words()
	if c.Name != "%%script" {
		argv = append([]string{c.Name[2:]}, argv...)
	}
	if err == nil && len(argv) == 0 {
		err = errors.New("name the program that is to read the cell, as in %%script sh")
	}
	if err == nil {
		err = c.runProgram(exec.Command(argv[0], argv[1:]...), func(stdin io.Writer, _ <-chan struct{}) {
			_, _ = io.WriteString(stdin, body) // the program need not read it all
		})
	}
	return Outcome{Failure: c.failure(err)}
}

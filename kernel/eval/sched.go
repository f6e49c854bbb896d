package eval

// %%show, %%explore and %%play give a program's main to package sched, and do not
// call it. Each run of it then begins by initialising the cell's variables.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/kernel/lower"
	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/tutorial/sched"
)

const (
	showCommand    = "%%show"
	exploreCommand = "%%explore"
	playCommand    = "%%play"
)

// A scheduling is one of those commands.
type scheduling struct {
	command string
	options []sched.Option
	main    func()
}

// parseScheduling reads what follows the command: a schedule, a number of schedules, or moves.
func parseScheduling(command, arguments string) (*scheduling, error) {
	s := &scheduling{command: command}
	if strings.TrimSpace(arguments) == "" {
		return s, nil
	}
	if command == showCommand {
		if _, err := sim.ParseSchedule(arguments); err != nil {
			return nil, err
		}
		s.options = append(s.options, sched.Replay(sched.Schedule(arguments)))
		return s, nil
	}
	var numbers []int
	for word := range strings.FieldsSeq(strings.ReplaceAll(arguments, ",", " ")) {
		n, err := strconv.Atoi(word)
		if numbers = append(numbers, n); err != nil || n < 1 || command == exploreCommand && len(numbers) > 1 {
			return nil, fmt.Errorf("it cannot take %q: %s may have a number of schedules, and %s a list of moves", word, exploreCommand, playCommand)
		}
	}
	if command == playCommand {
		s.options = append(s.options, sched.Moves(numbers...))
	} else if len(numbers) == 1 {
		s.options = append(s.options, sched.Schedules(numbers[0]))
	}
	return s, nil
}

func runScheduled(c *call, code *origin) Outcome {
	var err error
	if code.scheduling, err = parseScheduling(c.Name, c.Args); err != nil {
		return Outcome{Failure: c.failure(err)}
	}
	return c.session.runGo(c.scope, code)
}

// checkScheduling refuses a cell that is not a program and nothing else.
func (c *change) checkScheduling() []problem {
	how := c.origin.scheduling
	switch {
	case how == nil:
	case !c.origin.isProgram:
		return []problem{{c.origin, 0, fmt.Sprintf("%s needs a cell that declares func main. For another function f, write sched.%s(f)",
			how.command, strings.ToUpper(how.command[2:3])+how.command[3:])}}
	default:
		for _, stmt := range c.entry().Body.List {
			if _, empty := stmt.(*ast.EmptyStmt); !empty {
				return []problem{c.statements.problemAt(stmt.Pos(), fmt.Sprintf("under %s, statements belong inside func main", how.command))}
			}
		}
	}
	return nil
}

// handingOver returns the statement that stands in place of a call of main.
func (r *rewriting) handingOver(main types.Object) ast.Stmt {
	how := r.origin.scheduling
	return r.call(r.hook("schedule", func(values ...any) { how.main, _ = values[0].(func()) }), token.NoPos, r.name(main))
}

// runnerOf returns what runs the cell's code.
func (c *compilation) runnerOf(code *lower.Code) func() {
	how := c.origin.scheduling
	if how == nil {
		if c.origin.isProgram {
			rt.SetProgram(nil, nil)
		}
		return code.Run
	}
	var restores []func()
	for _, own := range c.variables {
		if memory := own.variable.storage.Variable; memory != nil {
			restores = append(restores, memory.Save())
		}
	}
	return func() {
		code.RunEntry()
		rt.SetProgram(how.main, func() {
			for _, restore := range restores {
				restore()
			}
			code.RunInitialisers()
		})
		switch how.command {
		case exploreCommand:
			c.value = bundle([]any{sched.Explore(how.main, how.options...)})
		case playCommand:
			sched.Play(how.main, how.options...)
		default:
			if err := sched.Show(how.main, how.options...); err != nil {
				c.value = map[string]any{"text/plain": errorText(err)}
			}
		}
	}
}

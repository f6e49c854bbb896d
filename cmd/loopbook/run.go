package main

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/loopbook/loopbook/kernel/course"
	"github.com/loopbook/loopbook/kernel/notebook"
)

var someNotebooks = arguments(1, math.MaxInt, "one or more notebooks, or folders of them")

func runCommand() *cobra.Command {
	runner := notebook.Runner{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	command := &cobra.Command{
		Use:   "run NOTEBOOK...",
		Short: "Run notebooks and print their output, with no Jupyter",
		Long: `Run each notebook from top to bottom, in its own folder, and print its output as
it comes. Pictures are printed in their text form. This needs no Python and no Go.

A notebook stops at its first failing cell, unless the cell is tagged
raises-exception. A folder stands for all the notebooks under it.`,
		Example: "  loopbook run course/01-event-loop.ipynb\n  loopbook run --inplace course",
		Args:    someNotebooks,
		RunE:    interruptible(func(ctx context.Context, args []string) error { return runner.Run(ctx, args...) }),
	}
	flags := command.Flags()
	flags.BoolVar(&runner.InPlace, "inplace", false, "save the outputs in the notebook; a run that fails changes nothing")
	flags.BoolVar(&runner.AllowErrors, "allow-errors", false, "go on after a failing cell, and count it as no failure")
	flags.StringArrayVarP(&runner.Parameters, "parameter", "p", nil, "give a name of the cell tagged parameters another value, as `NAME=VALUE`; may be repeated")
	flags.DurationVar(&runner.CellTimeout, "cell-timeout", 0, "stop a cell after this `time`, such as 30s (default: never)")
	return command
}

func gradeCommand() *cobra.Command {
	grader := notebook.Grader{Progress: os.Stderr}
	var asJSON, asCSV bool
	var from string
	command := &cobra.Command{
		Use:   "grade [--course DIR] [--json | --csv] NOTEBOOK...",
		Short: "Run learners' notebooks and report each exercise",
		Long: `Run each notebook afresh, and print a row for each exercise: passed, failed, todo,
or not-run. Saved outputs count for nothing. A folder stands for all the notebooks
under it. A broken or endless cell is stopped, and the next one runs. With
--course, a learner's changes to checks and data files count for nothing either.

This executes the learners' code with your rights. Each notebook has a process and
a scratch folder of its own, but no sandbox: grade strangers' work in a container.

The exit status is 0 whatever the grades, and 1 if a notebook could not be read.`,
		Example: "  loopbook grade handed-in\n  loopbook grade --csv handed-in > grades.csv",
		Args:    someNotebooks,
		RunE: interruptible(func(ctx context.Context, args []string) error {
			if from != "" {
				c, err := course.Open(from, slices.DeleteFunc(slices.Clone(args), notebook.Is)...)
				if err != nil {
					return err
				}
				grader.Course = c.Copy
			}
			rows, err := grader.Grade(ctx, args...)
			if err != nil && len(rows) == 0 {
				return err
			}
			if slices.ContainsFunc(rows, func(row notebook.Row) bool { return row.Status == notebook.Unreadable }) {
				err = errors.New(`not every notebook could be graded; the rows marked "error" say why`)
			}
			write := notebook.WriteTable
			if asJSON {
				write = notebook.WriteJSON
			} else if asCSV {
				write = notebook.WriteCSV
			}
			return errors.Join(err, write(os.Stdout, rows))
		}),
	}
	flags := command.Flags()
	flags.StringVar(&from, "course", "", "judge by the checks, exercises and data files of the course in `DIR|FILE.zip`")
	flags.BoolVar(&asJSON, "json", false, "print JSON lines: notebook, exercise, passed, status, message")
	flags.BoolVar(&asCSV, "csv", false, "print the same fields as CSV that is safe in a spreadsheet")
	flags.DurationVar(&grader.Timeout, "timeout", 3*time.Minute, "give up on a notebook after this `time`; 0 for never")
	flags.DurationVar(&grader.CellTimeout, "cell-timeout", 20*time.Second, "stop a cell after this `time`; 0 for never")
	flags.IntVarP(&grader.Jobs, "jobs", "j", 0, "grade `N` notebooks at once (default: one for each core)")
	command.MarkFlagsMutuallyExclusive("json", "csv")
	return command
}

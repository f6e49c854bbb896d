package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/loopbook/loopbook/internal/board"
	"github.com/loopbook/loopbook/internal/progress"
	"github.com/loopbook/loopbook/kernel/course"
)

var oneCourse = arguments(1, 1, "one course: a folder, or a .zip file")

func newCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new DIR",
		Short: "Start a course of your own",
		Long: `Start a course in DIR, which must be new or empty. It has one notebook, and one
working exercise of each kind: code, a prediction and a question.`,
		Example: "  loopbook new my-course",
		Args:    arguments(1, 1, "one folder"),
		RunE: action(func(args []string) error {
			written, err := course.New(args[0])
			if err == nil {
				list(written)
				fmt.Fprintf(os.Stderr, "Write it with `loopbook lab %s`, prove it with `loopbook check`, and hand it out with `loopbook pack`.\n", args[0])
			}
			return err
		}),
	}
}

func checkCommand() *cobra.Command {
	var checker course.Checker
	var only []string
	command := &cobra.Command{
		Use:   "check DIR",
		Short: "Prove a course before you hand it out",
		Long: `Take the learners' copy of a course as a learner would. Run All must be clean, no
starter may pass, every solution must, every listed mistake must get its feedback,
and every small change to a solution must fail or be listed as still right.

This runs the course's code in scratch folders, and changes nothing in DIR.
The exit status is 1 if there is a fault, and 0 if there are only warnings.`,
		Example: "  loopbook check my-course\n  loopbook check my-course --only both --cards",
		Args:    oneCourse,
		RunE: interruptible(func(ctx context.Context, args []string) error {
			c, err := course.Open(args[0])
			if err != nil {
				return err
			}
			proofs := checker.Proofs(c)
			var names []string
			for _, proof := range proofs {
				names = append(names, proof.Name)
			}
			for _, name := range only {
				if !slices.Contains(names, name) {
					return fmt.Errorf("--only takes one of %s; %q is none of them", strings.Join(names, ", "), name)
				}
			}
			proofs = slices.DeleteFunc(proofs, func(p course.Proof) bool { return only != nil && !slices.Contains(only, p.Name) })
			return course.Report(ctx, proofs, os.Stdout, os.Stderr)
		}),
	}
	flags := command.Flags()
	flags.StringArrayVar(&only, "only", nil, "check only the notebook, or the folder's exercise in code, of this `NAME`; may be repeated")
	flags.BoolVar(&checker.Cards, "cards", false, "show the card that each solution and mistake gets")
	flags.DurationVar(&checker.CellTimeout, "cell-timeout", 2*time.Minute, "stop a cell after this `time`; 0 for never")
	return command
}

func packCommand() *cobra.Command {
	var output string
	command := &cobra.Command{
		Use:   "pack DIR -o FILE.zip",
		Short: "Write the learners' copy of a course to a zip file",
		Long: `Write the learners' copy of a course, and list its files. Notebooks have their
starters and no outputs. Checks, hints and solutions are sealed into folded cells.
Every other file that is not hidden goes in as it is.

Learners open it with ` + "`loopbook lab --from FILE.zip`.",
		Example: "  loopbook pack my-course -o my-course.zip",
		Args:    oneCourse,
		RunE: action(func(args []string) error {
			if !strings.EqualFold(filepath.Ext(output), ".zip") {
				return errors.New("-o must name a file that ends in .zip")
			}
			if sameFile(args[0], output) {
				return errors.New("the learners' copy would replace the course itself; give -o another name")
			}
			c, err := course.Open(args[0], output)
			if err == nil {
				err = c.Pack(output)
			}
			if err != nil {
				return err
			}
			list(slices.Sorted(maps.Keys(c.Copy)))
			for _, warning := range slices.Concat(c.Faults, c.Warnings) {
				fmt.Fprintln(os.Stderr, "warning:", progress.Printable(warning))
			}
			fmt.Fprintf(os.Stderr, "Learners open it with `loopbook lab --from %s`.\n", board.ShellWord(filepath.Base(output)))
			return nil
		}),
	}
	command.Flags().StringVarP(&output, "output", "o", "", "write to `FILE.zip`")
	_ = command.MarkFlagRequired("output") // it exists
	return command
}

func list(paths []string) {
	for _, path := range paths {
		fmt.Println(progress.Printable(path))
	}
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}

package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/loopbook/loopbook/kernel/notebook"
)

func exportCommand() *cobra.Command {
	var dir string
	command := &cobra.Command{
		Use:   "export NOTEBOOK -o DIR",
		Short: "Write a notebook out as a Go module",
		Long: `Write a Go module whose program runs the notebook's cells from top to bottom, and
prints what they print. It has a copy of loop and of the notebook's own packages.

No cell is run, and no file is replaced. What only a notebook can do, such as a
Python cell or package sched, is left out, with a line that says so.`,
		Example: "  loopbook export course/01-event-loop.ipynb -o eventloop\n  cd eventloop && go run .",
		Args:    arguments(1, 1, "one notebook"),
		RunE:    action(func(args []string) error { return notebook.Export(args[0], dir, os.Stderr) }),
	}
	command.Flags().StringVarP(&dir, "output", "o", "", "write the module in `DIR`")
	_ = command.MarkFlagRequired("output") // it exists
	return command
}

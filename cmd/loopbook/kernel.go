package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/loopbook/loopbook/internal/board/join"
	"github.com/loopbook/loopbook/internal/catalogue"
	"github.com/loopbook/loopbook/internal/cellwatch"
	"github.com/loopbook/loopbook/kernel"
	"github.com/loopbook/loopbook/kernel/notebook"
	"github.com/loopbook/loopbook/kernel/worker"
	"github.com/loopbook/loopbook/notebooks"
)

func kernelCommand() *cobra.Command {
	var connectionFile string
	command := &cobra.Command{
		Use:   "kernel -f FILE",
		Short: "Run the kernel, as Jupyter does",
		Long: "Run the kernel on the sockets that a Jupyter connection file names. Jupyter does this for you.\n\n" +
			"Two environment variables set limits, each as a size such as 512MiB:\n" +
			"  " + worker.MemoryLimitVariable + "  the memory that a notebook may hold\n" +
			"  " + kernel.OutputLimitVariable + "  the text that one cell may print",
		// `jupyter run` and `jupyter console` pass on arguments of their own.
		Args:               cobra.ArbitraryArgs,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: action(func([]string) error {
			workerEnv, stop := reportToBoard()
			defer stop()
			return kernel.Serve(kernel.Options{ConnectionFile: connectionFile, Worker: worker.Options{Env: workerEnv}, Advise: skippedCells})
		}),
	}
	command.Flags().StringVarP(&connectionFile, "connection-file", "f", "", "the `FILE` that Jupyter wrote for this kernel")
	cobra.CheckErr(command.MarkFlagRequired("connection-file"))
	return command
}

// skippedCells looks in the notebook that Jupyter's server names. Other front ends
// name none, but the cell may be one of the course's.
func skippedCells(source string, missing []string) []string {
	n, err := notebook.Read(os.Getenv(cellwatch.NotebookVariable))
	if err != nil {
		n = notebook.Holding(notebooks.Course, catalogue.OfNotebook(""), source)
	}
	if n == nil {
		return nil
	}
	return n.SkippedCells(source, missing)
}

func workerCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "worker",
		Short:  "Run cells for the kernel that started this process",
		Hidden: true,
		Args:   arguments(0, 0, "no arguments"),
		RunE: action(func([]string) error {
			if err := join.RecordAsTold(); err != nil {
				return err
			}
			return worker.Main()
		}),
	}
}

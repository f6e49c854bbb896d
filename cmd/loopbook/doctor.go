package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopbook/loopbook/install"
	"github.com/loopbook/loopbook/internal/progress"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and say how to mend it",
		Long: `Start the kernel and run a cell on it, then look for JupyterLab, the slides and
the kernelspec. This installs nothing.

The exit status is 1 if a part is broken. One that is only missing is set up by
the first command that needs it, which may need the network.`,
		Args: arguments(0, 0, "no arguments"),
		RunE: interruptible(func(ctx context.Context, _ []string) error {
			const row = "%-8s %-11s %s\n"
			fmt.Println(version())
			var broken []string
			for finding := range install.Diagnose(ctx) {
				if ctx.Err() != nil {
					return ctx.Err()
				}
				fmt.Printf(row, finding.Health, finding.Part, progress.Printable(finding.Detail))
				if finding.Mend != "" {
					fmt.Printf(row, "", "", "To mend it, "+finding.Mend+".")
				}
				if finding.Health == install.Broken {
					broken = append(broken, finding.Part)
				}
			}
			if len(broken) > 0 {
				return fmt.Errorf("broken: %s", strings.Join(broken, ", "))
			}
			return nil
		}),
	}
}

// Loopbook is a Jupyter kernel for Go, an event loop, and a course on async.
// Run "loopbook --help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/loopbook/loopbook/internal/progress"
)

// Exit statuses.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

var errInterrupted = errors.New("interrupted")

// A failure is an error of a command that was typed correctly.
type failure struct{ error }

func main() {
	command, err := rootCommand().ExecuteC()
	if err == nil {
		return
	}
	var failed failure
	if !errors.As(err, &failed) {
		report(fmt.Errorf("%s; see `%s --help`", strings.Join(strings.Fields(err.Error()), " "), command.CommandPath()))
		os.Exit(exitUsage)
	}
	report(err)
	if errors.Is(failed.error, errInterrupted) {
		os.Exit(exitInterrupted)
	}
	os.Exit(exitFailure)
}

// report writes one line for each cause of err.
func report(err error) {
	for line := range strings.SplitSeq(err.Error(), "\n") {
		fmt.Fprintln(os.Stderr, "loopbook:", progress.Printable(line))
	}
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:           "loopbook",
		Short:         "Learn how async works, in Go, in a notebook",
		Long:          "Loopbook is a Jupyter kernel for Go, an event loop, and a course on how async works.\n\nNew here? Run `loopbook lab`.",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("{{.Version}}\n")
	root.CompletionOptions.HiddenDefaultCmd = true
	root.AddCommand(
		withJoinFlags(labCommand()), initCommand(), slidesCommand(), runCommand(), gradeCommand(), exportCommand(), boardCommand(),
		newCommand(), checkCommand(), packCommand(),
		setupCommand(), installCommand(), uninstallCommand(), doctorCommand(), kernelCommand(), workerCommand(), versionCommand(),
	)
	return root
}

// action adapts a command's work to cobra, and marks its error as no mistake of usage.
func action(work func(args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		if err := work(args); err != nil {
			return failure{err}
		}
		return nil
	}
}

// interruptible is action for work that cleans up after Ctrl+C.
func interruptible(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return action(func(args []string) error {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop) // a second Ctrl+C ends the process
		err := work(ctx, args)
		if err != nil && ctx.Err() != nil {
			return errInterrupted
		}
		return err
	})
}

// arguments checks their number, and says what is wanted.
func arguments(least, most int, wanted string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("%s takes %s", command.Name(), wanted)
		}
		return nil
	}
}

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/loopbook/loopbook/install"
	"github.com/loopbook/loopbook/internal/board/join"
)

// withJoinFlags lets command put the kernels that it starts on a board.
func withJoinFlags(command *cobra.Command) *cobra.Command {
	var address, name string
	flags := command.Flags()
	flags.StringVar(&address, "join", "", "tell the board at `URL` your verdicts, guesses and the help that you take, never your code")
	flags.StringVar(&name, "name", "", "your `NAME` on that board, in quotes if it has spaces")
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if flags.Changed("join") != flags.Changed("name") {
			return errors.New("--join and --name go together")
		}
		if flags.Changed("join") {
			if err := joinBoard(address, name); err != nil {
				return failure{fmt.Errorf("cannot join: %w", err)}
			}
		}
		return run(command, args)
	}
	return command
}

func boardMember(address, name string) (*join.Member, error) {
	cache, err := install.CacheDir()
	if err != nil {
		return nil, err
	}
	return join.New(address, name, cache)
}

func joinBoard(address, name string) error {
	member, err := boardMember(address, name)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, `Joining %s as %s.
The board is told that name, your verdicts with the kind of each mistake, your guesses,
and how many hints and solutions you see. It is never sent your code or its output.
To leave, start again without --join.
`, member.URL, member.Name)
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if err := member.Send(ctx); errors.As(err, new(join.Refusal)) {
		return err
	} else if err != nil {
		report(fmt.Errorf("%w. You can work all the same, and it will be told later", err))
	}
	return errors.Join(os.Setenv(join.URLVariable, member.URL), os.Setenv(join.NameVariable, member.Name))
}

// reportToBoard starts sending, if the environment names a board. It returns what to add to
// the worker's environment. Only a kernel does this, so run, grade and check report nothing.
func reportToBoard() (workerEnv []string, stop func()) {
	address := os.Getenv(join.URLVariable)
	if address == "" {
		return nil, func() {}
	}
	member, err := boardMember(address, os.Getenv(join.NameVariable))
	if err != nil {
		report(fmt.Errorf("cannot join the board of %s and %s: %w", join.URLVariable, join.NameVariable, err))
		return nil, func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	var sending sync.WaitGroup
	sending.Go(func() { member.Run(ctx, report) })
	return []string{member.Journal.Variable()}, func() { cancel(); sending.Wait() }
}

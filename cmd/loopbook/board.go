package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/loopbook/loopbook/internal/board"
	"github.com/loopbook/loopbook/internal/phrase"
)

func boardCommand() *cobra.Command {
	var host, address, from, state string
	var port int
	var asCSV bool
	var lang edition
	command := &cobra.Command{
		Use:   "board",
		Short: "Show an instructor who is stuck, live",
		Long: `Serve one live page: each learner against each exercise, who needs help first, the
commonest mistakes, and the room's guesses. It prints the instructor's address, and
the command with which learners join.

Only this machine can reach it unless you give --host. Started again with the same
state file, it has the same room, code and token.`,
		Example: "  loopbook board --host 0.0.0.0\n  loopbook board --host 0.0.0.0 --from mine.zip\n  loopbook board --csv > class.csv",
		Args:    arguments(0, 0, "no arguments"),
		PreRunE: func(*cobra.Command, []string) (err error) {
			if address != "" {
				address, err = board.PublicURL(address)
			}
			return errors.Join(err, board.CheckFrom(from))
		},
		RunE: interruptible(func(ctx context.Context, _ []string) error {
			if asCSV {
				return board.WriteCSV(os.Stdout, state)
			}
			phrase.Use(lang.Language)
			listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), strconv.Itoa(port)))
			if err != nil {
				return fmt.Errorf("cannot start the board: %w; choose another --port or --host", err)
			}
			defer listener.Close()
			b, err := board.Open(state)
			if err != nil {
				return err
			}
			urls := board.URLsOf(listener)
			b.URL, b.From = cmp.Or(address, urls[0]), from
			fmt.Printf("Your page, with names:  %s\nThe page without them:  %s\nLearners join with:     %s\n", b.InstructorURL(), b.RoomURL(), b.JoinCommand())
			if b.IsLocal() {
				fmt.Fprintln(os.Stderr, "Only this machine can join. To let a room in, add --host 0.0.0.0.")
			} else if address == "" && len(urls) > 2 {
				fmt.Fprintf(os.Stderr, "If the room is on another of this machine's networks, give --url with one of %v.\n", urls[1:len(urls)-1])
			}
			fmt.Fprintf(os.Stderr, "The room is kept in %s. Press Ctrl+C to stop.\n", state)
			return errors.Join(b.Serve(ctx, listener, report), b.Close())
		}),
	}
	flags := command.Flags()
	flags.StringVar(&host, "host", "127.0.0.1", "listen on `ADDRESS`; 0.0.0.0 for every network")
	flags.IntVar(&port, "port", 8800, "listen on `PORT`")
	flags.StringVar(&address, "url", "", "the `URL` at which learners reach the board, as through a proxy")
	flags.StringVar(&from, "from", "", "tell learners to take your course from `FILE.zip`, as it is named on their machines")
	flags.StringVar(&state, "state", "board.json", "keep the room in `FILE`")
	flags.BoolVar(&asCSV, "csv", false, "print the saved room as CSV, and serve nothing")
	return lang.addFlag(command)
}

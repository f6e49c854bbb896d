package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/loopbook/loopbook/install"
	"github.com/loopbook/loopbook/kernel/course"
	"github.com/loopbook/loopbook/kernel/notebook"
	"github.com/loopbook/loopbook/notebooks"
)

func labCommand() *cobra.Command {
	var server install.Server
	var from source
	var lang edition
	return withServerFlags(&server, lang.addFlag(from.addFlag(&cobra.Command{
		Use:   "lab [DIR] [-- JUPYTER_OPTION...]",
		Short: "Open the course in JupyterLab",
		Long: `Write the course into DIR, install the kernel, and open JupyterLab there.
DIR is ./course, or the current folder if the course is already in it. Your own
work in it is never overwritten. --from takes an instructor's course in place of
Loopbook's. A folder that already holds such a course is opened as it is.

This uses the Jupyter on PATH. If there is none, it creates a private one in your
cache folder, once, with micromamba, mamba, conda, uv or Python's venv.
JupyterLab listens on this machine only, and asks for the token that it prints.`,
		Example: "  loopbook lab\n  loopbook lab --lang vi\n  loopbook lab ~/async --port 9000 --no-browser",
		Args:    arguments(0, 1, "at most one folder"),
		RunE: interruptible(func(ctx context.Context, args []string) error {
			dir := "course"
			if len(args) > 0 {
				dir = args[0]
			}
			c, err := from.open(dir)
			if err != nil {
				return err
			}
			if len(args) == 0 && (exists(c.First()) && !sameFile(".", string(from)) || from == "" && holdsOwn(".")) {
				dir = "."
			}
			server.Root = dir
			if first, found := course.OwnIn(dir); found && from == "" && !exists(filepath.Join(dir, c.First())) {
				return server.Lab(ctx, filepath.Join(dir, first), nil)
			}
			written, err := writeCourse(dir, c, lang)
			if err != nil {
				return err
			}
			return server.Lab(ctx, filepath.Join(dir, c.First()), slices.DeleteFunc(written, func(name string) bool { return !notebook.Is(name) }))
		}),
	})))
}

func slidesCommand() *cobra.Command {
	var server install.Server
	var lang edition
	return withServerFlags(&server, lang.addFlag(&cobra.Command{
		Use:   "slides NOTEBOOK [-- JUPYTER_OPTION...]",
		Short: "Present a notebook as slides with live cells",
		Long: `Present a notebook in the browser, with cells that you can edit and run.
Space goes on, Shift+Space goes back, Shift+Enter runs a cell and stays on its
slide, B adds a cell, H gives an exercise's next hint, R runs the cells before the
slide, and T opens the speaker's notes. The show starts with no outputs, and never
changes the notebook.

This uses the Jupyter on PATH if it has jupyterlab_rise, and otherwise the private
one that ` + "`loopbook lab`" + ` describes. Once that exists, it needs no network.`,
		Example: "  loopbook slides course/01-event-loop.ipynb",
		Args:    arguments(1, 1, "one notebook"),
		RunE: interruptible(func(ctx context.Context, args []string) error {
			n, err := notebook.Read(args[0])
			if err != nil {
				return err
			}
			path, err := lang.slides(n)
			if err != nil {
				return err
			}
			return server.Slides(ctx, path)
		}),
	}))
}

// withServerFlags fills server from the command's flags and the words after "--".
func withServerFlags(server *install.Server, command *cobra.Command) *cobra.Command {
	server.Progress = os.Stderr
	command.DisableFlagsInUseLine = true
	command.Flags().IntVar(&server.Port, "port", 0, "listen on `PORT` (default: the first free one from 8888)")
	command.Flags().BoolVar(&server.NoBrowser, "no-browser", false, "print the address, and open no browser")
	check, run := command.Args, command.RunE
	command.Args = nil
	command.RunE = func(command *cobra.Command, args []string) error {
		if dash := command.ArgsLenAtDash(); dash >= 0 {
			args, server.Args = args[:dash], args[dash:]
		}
		if err := check(command, args); err != nil {
			return err
		}
		return run(command, args)
	}
	return command
}

func initCommand() *cobra.Command {
	var from source
	var lang edition
	return lang.addFlag(from.addFlag(&cobra.Command{
		Use:   "init DIR",
		Short: "Write the course's notebooks into a folder",
		Long: `Write the course's notebooks into DIR, with no outputs. A file that is already
there is never overwritten: delete or rename it to get a fresh copy.`,
		Example: "  loopbook init course\n  loopbook init course --from workshop.zip",
		Args:    arguments(1, 1, "one folder"),
		RunE: action(func(args []string) error {
			c, err := from.open(args[0])
			if err == nil {
				_, err = writeCourse(args[0], c, lang)
			}
			return err
		}),
	}))
}

// A source is the path of an instructor's course, or empty for Loopbook's own.
type source string

func (s *source) addFlag(command *cobra.Command) *cobra.Command {
	command.Flags().StringVar((*string)(s), "from", "", "take the course from `DIR|FILE.zip`, in place of Loopbook's")
	return command
}

// open reads the course that is to be copied into dir, which may lie inside it.
func (s source) open(dir string) (*course.Course, error) {
	if s == "" {
		return course.Embedded(notebooks.Course)
	}
	return course.Open(string(s), dir)
}

func writeCourse(dir string, c *course.Course, lang edition) (written []string, err error) {
	if err := c.Translate(lang.Language); err != nil {
		return nil, err
	}
	written, kept, err := course.Write(dir, c.Copy)
	if err == nil {
		fmt.Fprintf(os.Stderr, "The course is in %s: %d written, %d already there and kept.\n", dir, len(written), len(kept))
		lang.warnOfOthers(kept)
	}
	return written, err
}

func holdsOwn(dir string) bool {
	_, found := course.OwnIn(dir)
	return found
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

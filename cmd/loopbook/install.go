package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/loopbook/loopbook/install"
)

// A location is where the flags of install and uninstall put the kernelspec.
type location struct {
	sysPrefix bool
	prefix    string
}

func (l *location) addFlags(command *cobra.Command) *cobra.Command {
	command.DisableFlagsInUseLine = true
	command.Flags().Bool("user", false, "for every Jupyter of this user (the default)")
	command.Flags().BoolVar(&l.sysPrefix, "sys-prefix", false, "in the active Python environment")
	command.Flags().StringVar(&l.prefix, "prefix", "", "in `DIR`/share/jupyter; /usr/local serves all users")
	command.MarkFlagsMutuallyExclusive("user", "sys-prefix", "prefix")
	return command
}

func (l *location) dataDir() (install.DataDir, error) {
	switch {
	case l.prefix != "":
		return install.PrefixDir(l.prefix), nil
	case l.sysPrefix:
		return install.SysPrefixDir()
	}
	return install.UserDir()
}

func installCommand() *cobra.Command {
	var where location
	return where.addFlags(&cobra.Command{
		Use:   "install [--user | --sys-prefix | --prefix DIR]",
		Short: "Register the kernel with Jupyter",
		Long: `Write the kernelspec "loopbook" where Jupyter and VS Code look for it. It points
at this binary, so install again after moving it.`,
		Args: arguments(0, 0, "no arguments"),
		RunE: action(func([]string) error {
			data, err := where.dataDir()
			if err != nil {
				return err
			}
			dir, err := data.Install()
			if err == nil {
				fmt.Fprintln(os.Stderr, "Installed the kernel in", dir)
			}
			return err
		}),
	})
}

func setupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "setup",
		Short: "Fetch all that lab and slides need, to work offline later",
		Long: `Install the kernel, and create the private Jupyter unless the one on PATH has
JupyterLab and jupyterlab_rise. After this, no command needs the network.`,
		Args: arguments(0, 0, "no arguments"),
		RunE: interruptible(func(ctx context.Context, _ []string) error {
			err := install.Server{Progress: os.Stderr}.Prepare(ctx)
			if err == nil {
				fmt.Fprintln(os.Stderr, "Ready: `loopbook lab` and `loopbook slides` need no network now.")
			}
			return err
		}),
	}
}

func uninstallCommand() *cobra.Command {
	var where location
	return where.addFlags(&cobra.Command{
		Use:   "uninstall [--user | --sys-prefix | --prefix DIR]",
		Short: "Remove the kernel from Jupyter",
		Long:  `Remove the kernelspec "loopbook". Your notebooks and the private Jupyter stay.`,
		Args:  arguments(0, 0, "no arguments"),
		RunE: action(func([]string) error {
			data, err := where.dataDir()
			if err != nil {
				return err
			}
			dir, found, err := data.Uninstall()
			if !found {
				fmt.Fprintln(os.Stderr, "No kernel is installed in", dir)
			} else if err == nil {
				fmt.Fprintln(os.Stderr, "Removed", dir)
			}
			return err
		}),
	})
}

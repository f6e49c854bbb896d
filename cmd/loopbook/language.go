package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopbook/loopbook/install"
	"github.com/loopbook/loopbook/internal/catalogue"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/kernel/notebook"
	"github.com/loopbook/loopbook/notebooks"
)

// An edition is the value of --lang.
type edition struct {
	phrase.Language
	given bool
}

func (e *edition) Type() string   { return "LANGUAGE" }
func (e *edition) String() string { return e.Tag() }

func (e *edition) Set(tag string) (err error) {
	e.given = true
	e.Language, err = catalogue.Open(tag)
	return err
}

func (e *edition) addFlag(command *cobra.Command) *cobra.Command {
	command.Flags().Var(e, "lang", "use the edition in `LANGUAGE`: "+strings.Join(catalogue.Tags(), ", "))
	return command
}

func (e *edition) isOf(n *notebook.Notebook) bool {
	return !e.given || cmp.Or(n.Edition(), phrase.English.Tag()) == e.Tag()
}

// warnOfOthers tells of the notebooks that were kept, and are of another edition.
func (e *edition) warnOfOthers(paths []string) {
	var others []string
	for _, path := range paths {
		if n, err := notebook.Read(path); err == nil && !e.isOf(n) {
			others = append(others, filepath.Base(path))
		}
	}
	if others != nil {
		fmt.Fprintf(os.Stderr, "These were kept, and are not in %s: %s. For that edition, name a new folder.\n", e.Tag(), strings.Join(others, ", "))
	}
}

// slides returns the path of n in this edition. An English notebook of our course
// is translated into the cache, with those beside it, to which its slides link.
func (e *edition) slides(n *notebook.Notebook) (string, error) {
	if e.isOf(n) {
		return n.Path, nil
	}
	dir, name := filepath.Split(n.Path)
	if _, err := fs.Stat(notebooks.Course, name); err != nil || n.Edition() != "" {
		return "", fmt.Errorf("%s is not in %s; `loopbook init DIR --lang %[2]s` writes that edition, with --from for a course of your own", n.Path, e.Tag())
	}
	cache, err := install.CacheDir()
	if err != nil {
		return "", err
	}
	copies := filepath.Join(cache, "slides-"+e.Tag())
	if err := os.MkdirAll(copies, 0o755); err != nil {
		return "", err
	}
	names, _ := fs.Glob(notebooks.Course, "*.ipynb") // the pattern is valid
	for _, other := range names {
		n, err := notebook.Read(filepath.Join(dir, other))
		if err != nil {
			continue // it is not there to be linked to
		}
		n.Translate(e.Language, true)
		file, err := n.Bytes()
		if err == nil {
			err = os.WriteFile(filepath.Join(copies, other), file, 0o644)
		}
		if err != nil {
			return "", err
		}
	}
	return filepath.Join(copies, name), nil
}

package notebook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/cellwatch"
	"github.com/loopbook/loopbook/kernel"
	"github.com/loopbook/loopbook/kernel/eval"
	"github.com/loopbook/loopbook/kernel/worker"
)

// A Runner runs notebooks from top to bottom, each on a fresh worker in the
// notebook's folder.
type Runner struct {
	Stdin          io.Reader // answers the cells' prompts; may be nil
	Stdout, Stderr io.Writer

	InPlace     bool          // save the outputs, unless the run fails
	AllowErrors bool          // go on after any failing cell
	CellTimeout time.Duration // 0 for none
	Parameters  []string      // each NAME=VALUE, for a cell tagged parameters
}

// Run runs the notebooks and folders of notebooks at paths. A notebook stops at
// its first failing cell, and the next one begins. The error has a line for each.
func (r Runner) Run(ctx context.Context, paths ...string) error {
	paths, err := find(paths)
	if err != nil {
		return err
	}
	input := &lineReader{source: r.Stdin}
	var failures []error
	for _, path := range paths {
		if len(paths) > 1 {
			fmt.Fprintln(r.Stderr, "Running", path)
		}
		failures = append(failures, r.runFile(ctx, path, input))
		if ctx.Err() != nil {
			break
		}
	}
	return errors.Join(failures...)
}

func (r Runner) runFile(ctx context.Context, path string, input *lineReader) error {
	n, err := Read(path)
	if err != nil {
		return err
	}
	if language, _ := n.foreignLanguage(); language != "" && r.InPlace {
		return n.notGo(language) // a guess is reason enough not to overwrite it
	}
	for _, notice := range n.unknownCells() {
		fmt.Fprintln(r.Stderr, notice)
	}
	if r.Parameters != nil {
		if err := n.inject(r.Parameters); err != nil {
			return err
		}
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	w, err := worker.Start(worker.Options{Dir: filepath.Dir(path), Env: []string{cellwatch.NotebookVariable + "=" + absolute}})
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	screen := newScreen(r.Stdout, r.Stderr, r.InPlace)
	err = r.runCells(ctx, n, &session{worker: w, cellLimit: r.CellTimeout, readLine: input.readLine}, screen)
	w.Close()
	if err == nil {
		err = screen.finish()
	}
	switch {
	case err != nil && r.InPlace:
		return fmt.Errorf("%s: %w; the file is unchanged", path, err)
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	case r.InPlace:
		n.setLanguage(kernel.LanguageInfo())
		return n.save()
	}
	return nil
}

func (r Runner) runCells(ctx context.Context, n *Notebook, s *session, screen *screen) error {
	for _, c := range n.cells {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if !c.runnable() {
			if c.isCode() && !c.hasTag(tagSkip) {
				c.clearOutputs()
			}
			continue
		}
		area := screen.addArea(c)
		outcome, stopped := s.execute(ctx, c.source(), area)
		if f := outcome.Failure; f != nil && f.Name == eval.NoPython {
			area.Stream(worker.Stderr, fmt.Sprintf("In[%d] is passed over. %s\n", s.count, strings.Join(f.Traceback, " ")))
			outcome.Failure = nil
		}
		area.end(s.count, outcome)
		if outcome.Failure == nil {
			continue
		}
		if excused := r.AllowErrors && !c.hasTag(tagInjected) || c.hasTag(tagMayFail); !excused || ctx.Err() != nil {
			return errors.New(s.describe(outcome.Failure, stopped))
		}
	}
	return nil
}

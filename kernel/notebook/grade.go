package notebook

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/loopbook/loopbook/internal/progress"
	"github.com/loopbook/loopbook/kernel/eval"
	"github.com/loopbook/loopbook/kernel/worker"
)

// A Status is where a learner stands with an exercise.
type Status string

// The first three are what a check reports.
const (
	Passed     Status = "passed"
	Failed     Status = "failed"
	ToDo       Status = "todo"
	NotRun     Status = "not-run" // its check never reported
	Unreadable Status = "error"   // of a whole notebook, which could not be run at all
)

// A Row is the grade of one exercise in one notebook.
type Row struct {
	Notebook string `json:"notebook"`
	Exercise string `json:"exercise"` // empty if Status is Unreadable
	Passed   bool   `json:"passed"`
	Status   Status `json:"status"`
	Message  string `json:"message"`
}

// A Grader runs learners' notebooks and collects what their checks report.
// Each runs in its own process and scratch folder, but in no sandbox.
type Grader struct {
	Timeout     time.Duration // for a notebook; 0 for none
	CellTimeout time.Duration // after which the next cell runs; 0 for none
	Jobs        int           // notebooks at once; 0 for one a core
	Progress    io.Writer
}

// Grade returns the rows of the notebooks and folders of notebooks at paths, in
// order. If ctx ends, it returns those of the notebooks that were finished.
func (g Grader) Grade(ctx context.Context, paths ...string) ([]Row, error) {
	paths, err := find(paths)
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(g.Progress, "Grading executes the code in these notebooks, with your rights and no sandbox.")
	status := progress.Start(g.Progress, fmt.Sprintf("0 of %d graded", len(paths)))
	defer status.Stop()

	rows := make([][]Row, len(paths))
	var next, finished atomic.Int64
	var graders sync.WaitGroup
	for range min(cmp.Or(max(g.Jobs, 0), runtime.NumCPU()), len(paths)) {
		graders.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(paths)); i = next.Add(1) - 1 {
				graded := g.gradeFile(ctx, paths[i], status)
				if ctx.Err() != nil {
					return
				}
				rows[i] = graded
				count := finished.Add(1)
				status.Set(fmt.Sprintf("%d of %d graded", count, len(paths)))
				status.Println(fmt.Sprintf("[%d/%d] %s", count, len(paths), summarize(paths[i], graded)))
			}
		})
	}
	graders.Wait()
	return slices.Concat(rows...), context.Cause(ctx)
}

func summarize(path string, rows []Row) string {
	switch {
	case len(rows) == 0:
		return path + " has no exercises"
	case rows[0].Status == Unreadable:
		return rows[0].Message
	}
	return fmt.Sprintf("%s: %d of %d passed", path, countPassed(rows), len(rows))
}

func countPassed(rows []Row) int {
	passed := 0
	for _, row := range rows {
		if row.Passed {
			passed++
		}
	}
	return passed
}

func (g Grader) gradeFile(ctx context.Context, path string, status *progress.Line) []Row {
	n, err := Read(path)
	if err != nil {
		return []Row{{Notebook: path, Status: Unreadable, Message: err.Error()}}
	}
	for _, notice := range n.unknownCells() {
		status.Println(notice)
	}
	sheet := newScoreSheet(n)
	if err := g.runChecks(ctx, n, sheet, status); err != nil {
		return []Row{{Notebook: path, Status: Unreadable, Message: fmt.Sprintf("%s: %v", path, err)}}
	}
	return sheet.rows
}

func (g Grader) runChecks(ctx context.Context, n *Notebook, sheet *scoreSheet, status *progress.Line) error {
	// Copies of one notebook use the same file names, so each gets its own folders.
	scratch, err := os.MkdirTemp("", "loopbook-grade")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	w, err := worker.Start(worker.Options{Dir: scratch, Env: []string{"TMPDIR=" + scratch, "TMP=" + scratch}})
	if err != nil {
		return err
	}
	defer w.Close()

	ctx, cancel := withLimit(ctx, g.Timeout, "the notebook")
	defer cancel()
	s := &session{worker: w, cellLimit: g.CellTimeout}
	for _, c := range n.cells {
		if !c.runnable() {
			continue
		}
		if ctx.Err() != nil {
			sheet.explain(c, context.Cause(ctx).Error())
		} else if outcome, stopped := s.execute(ctx, c, sheet); outcome.Failure != nil {
			sheet.explain(c, s.describe(outcome.Failure, stopped))
			if outcome.Failure.Name == eval.NoPython {
				status.Println(fmt.Sprintf("%s: In[%d] is passed over: %s.", n.Path, s.count, outcome.Failure.Message))
			}
		}
	}
	return nil
}

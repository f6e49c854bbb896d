package notebook

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/loopbook/loopbook/internal/progress"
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
	// Note is the end of Message, if there is more to say than the check did.
	Note string `json:"-"`
}

// A Grader runs learners' notebooks and collects what their checks report.
// Each runs in its own process and scratch folder, but in no sandbox.
type Grader struct {
	Timeout     time.Duration // for a notebook; 0 for none
	CellTimeout time.Duration // after which the next cell runs; 0 for none
	Jobs        int           // notebooks at once; 0 for one a core
	Progress    io.Writer
	// Course, if set, is the learners' copy as it was handed out. Its checks, its lists
	// of exercises and its data files count, whatever a learner's copy says.
	Course fs.FS
}

// Grade returns the rows of the notebooks and folders of notebooks at paths, in
// order. If ctx ends, it returns those of the notebooks that were finished.
func (g Grader) Grade(ctx context.Context, paths ...string) ([]Row, error) {
	paths, err := find(paths)
	if err != nil {
		return nil, err
	}
	var course []*Notebook
	if g.Course != nil {
		if course, err = All(g.Course); err != nil {
			return nil, err
		}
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
				graded := g.gradeFile(ctx, paths[i], course, status)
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

func (g Grader) gradeFile(ctx context.Context, path string, course []*Notebook, status *progress.Line) []Row {
	n, err := Read(path)
	if err != nil {
		return []Row{{Notebook: path, Status: Unreadable, Message: err.Error()}}
	}
	for _, notice := range n.unknownCells() {
		status.Println(notice)
	}
	var original *Notebook
	if g.Course != nil {
		if original = n.originalIn(course); original == nil && n.isScratch() {
			return nil
		} else if original == nil {
			return []Row{{Notebook: path, Status: Unreadable, Message: path + " shares no name, cell or exercise with a notebook of the course"}}
		}
	}
	ctx, cancel := withLimit(ctx, g.Timeout, "the notebook")
	defer cancel()
	rows, err := (&marking{Grader: g, notebook: n, original: original, notify: status.Println}).grade(ctx)
	if err != nil {
		return []Row{{Notebook: path, Status: Unreadable, Message: fmt.Sprintf("%s: %v", path, err)}}
	}
	return rows
}

// originalIn returns the notebook of course that n is a copy of, under whatever name, or nil.
func (n *Notebook) originalIn(course []*Notebook) (original *Notebook) {
	exercises, sources := n.Exercises(), map[string]bool{}
	for _, c := range n.cells {
		sources[strings.TrimSpace(c.source())] = true
	}
	delete(sources, "")
	best := make([]int, 3)
	for _, other := range course {
		likeness := make([]int, 3) // in exercises, then in name, then in cells
		for _, id := range other.Exercises() {
			if slices.Contains(exercises, id) {
				likeness[0]++
			}
		}
		if strings.EqualFold(norm.NFC.String(filepath.Base(n.Path)), norm.NFC.String(filepath.Base(other.Path))) {
			likeness[1]++
		}
		for _, c := range other.cells {
			if sources[strings.TrimSpace(c.source())] {
				likeness[2]++
			}
		}
		if slices.Compare(likeness, best) > 0 {
			original, best = other, likeness
		}
	}
	if original == nil && len(course) == 1 && !n.isScratch() {
		return course[0]
	}
	return original
}

// isScratch reports whether n is a new notebook of Jupyter's, with no exercise.
func (n *Notebook) isScratch() bool {
	return strings.HasPrefix(filepath.Base(n.Path), "Untitled") && n.Exercises() == nil
}

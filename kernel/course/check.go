package course

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/sync/errgroup"

	"github.com/loopbook/loopbook/internal/progress"
	"github.com/loopbook/loopbook/kernel/notebook"
)

// A Checker proves a course, by taking the learners' copy as a learner would.
type Checker struct {
	CellTimeout time.Duration       // 0 for none
	Answers     map[string][]Answer // more to try, by exercise
	Cards       bool                // report the card of each answer
}

// A Level says how much a finding matters.
type Level int

// A fault would mislead or stop a learner. A warning is of something unproved, or unkind.
const (
	Detail Level = iota
	Warning
	Fault
)

// A Finding is one thing that a proof found.
type Finding struct {
	Level Level
	Text  string
}

// A Proof is one part of a check. Several may run at once.
type Proof struct {
	Name string // a notebook's path, or an exercise's ID
	Run  func(context.Context) []Finding
}

// findings gathers those of one proof.
type findings []Finding

func (f *findings) add(level Level, format string, args ...any) {
	*f = append(*f, Finding{level, strings.TrimSpace(fmt.Sprintf(format, args...))})
}

func (f *findings) hasFault() bool {
	return slices.ContainsFunc(*f, func(one Finding) bool { return one.Level == Fault })
}

// Proofs returns one for each notebook, and one for each exercise in code that has a folder.
// The exercises that a cell defines are proved with their notebook.
func (k Checker) Proofs(c *Course) (proofs []Proof) {
	proved := map[string]bool{}
	for _, n := range c.notebooks {
		p := &page{Checker: k, course: c, notebook: n}
		proofs = append(proofs, Proof{n.Path, p.prove})
		for _, id := range n.Exercises() {
			e, home, found := p.folderOf(id)
			if found && !proved[home] && e.Solutions != nil {
				proved[home] = true
				proofs = append(proofs, Proof{id, func(ctx context.Context) []Finding { return p.proveCode(ctx, e) }})
			}
		}
	}
	var loose findings
	for _, fault := range c.Faults {
		loose.add(Fault, "%s", fault)
	}
	for _, warning := range c.Warnings {
		loose.add(Warning, "%s", warning)
	}
	if loose != nil {
		proofs = append(proofs, Proof{"the course", func(context.Context) []Finding { return loose }})
	}
	return proofs
}

// Report runs proofs, one on each core, and writes what they find to out. It fails if there is a fault.
func Report(ctx context.Context, proofs []Proof, out, status io.Writer) error {
	line := progress.Start(status, fmt.Sprintf("0 of %d checked", len(proofs)))
	found := make([][]Finding, len(proofs))
	var running errgroup.Group
	running.SetLimit(runtime.NumCPU())
	var mu sync.Mutex
	done := 0
	for i, proof := range proofs {
		running.Go(func() error {
			if ctx.Err() == nil {
				found[i] = proof.Run(ctx)
			}
			mu.Lock()
			defer mu.Unlock()
			done++
			line.Set(fmt.Sprintf("%d of %d checked", done, len(proofs)))
			return context.Cause(ctx)
		})
	}
	err := running.Wait()
	if line.Stop(); err != nil {
		return err
	}

	faults := 0
	for i, proof := range proofs {
		worst := Detail
		for _, f := range found[i] {
			if worst = max(worst, f.Level); f.Level == Fault {
				faults++
			}
		}
		fmt.Fprintf(out, "%-5s %s\n", [...]string{"ok", "warn", "FAIL"}[worst], progress.Printable(proof.Name))
		for _, f := range found[i] {
			lead := [...]string{"", "warning: ", "fault: "}[f.Level]
			for text := range strings.SplitSeq(f.Text, "\n") {
				fmt.Fprintln(out, strings.TrimRight("      "+lead+progress.Printable(text), " "))
				lead = "    "
			}
		}
	}
	if faults > 0 {
		return fmt.Errorf("the course has %s", english.Plural(faults, "fault", ""))
	}
	return nil
}

// shown returns what the learner would see of an attempt.
func shown(a notebook.Attempt) string {
	if a.Failure != nil {
		return a.Text + strings.Join(a.Failure.Traceback, "\n")
	}
	return a.Text
}

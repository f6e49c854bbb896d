package course

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/notebook"
	"github.com/loopbook/loopbook/tutorial/folder"
	"github.com/loopbook/loopbook/tutorial/mutate"
	"github.com/loopbook/loopbook/tutorial/trial"
)

// An Answer is a cell, and what its check must make of it.
type Answer struct {
	Name, Cell string
	Right      bool
	Why        string // it is right, or wrong
	Cause      string // part of the likely cause; without it, the card should name none
	Shows      string // part of the card
}

// SmallBudget is the setting that makes an endless loop cheap.
const SmallBudget = trial.StepsVariable + "=400000"

// A bench is a worker that is ready for the answers to one exercise.
type bench struct {
	*notebook.Scratch
	id    string
	setUp []string
}

func (b *bench) prepare(ctx context.Context) {
	for _, source := range b.setUp {
		b.Try(ctx, source) // the notebook's own proof reports a failure
	}
}

func (b *bench) try(ctx context.Context, source string) notebook.Attempt {
	a := b.Try(ctx, source)
	if a.Failure != nil && !a.Refused() { // it may have taken the worker with it
		b.prepare(ctx)
	}
	return a
}

// benchFor returns the cheapest bench on which the solutions pass, and their attempts. The first has a small
// budget, and what stands below the starter's main. The last has the page's earlier cells, and a learner's budget.
func (p *page) benchFor(ctx context.Context, e folder.Exercise) (b *bench, solved []notebook.Attempt, err error) {
	var definitions, above []string
	for _, c := range p.notebook.Code() {
		ids := cell.IDs(cell.HandIns(c.Source))
		if slices.Contains(ids, e.ID) {
			break
		}
		if sealed, _ := cell.Unseal(c.Source); slices.Contains(sealed.Exercises, e.ID) {
			definitions = append(definitions, c.Source)
		}
		above = append(above, c.Source)
		for _, id := range ids {
			if earlier, _, _ := p.folderOf(id); earlier.Solutions != nil {
				above = append(above, earlier.Solutions[0].Cell)
			}
		}
	}
	quick := append(definitions, e.Starter.EarlierCells())
	for i, setting := range []struct{ setUp, env []string }{{quick, []string{SmallBudget}}, {above, []string{SmallBudget}}, {above, nil}} {
		scratch, err := p.start(setting.env...)
		if err != nil {
			return nil, nil, err
		}
		b, solved = &bench{Scratch: scratch, id: e.ID, setUp: setting.setUp}, nil
		b.prepare(ctx)
		for _, solution := range e.Solutions {
			solved = append(solved, b.try(ctx, solution.Cell))
		}
		if i == 2 || !slices.ContainsFunc(solved, func(a notebook.Attempt) bool { return a.Status(e.ID) != notebook.Passed && !a.LacksPython() }) {
			break
		}
		b.Close()
	}
	return b, solved, nil
}

// proveCode tries an exercise's solutions and mistakes, and then every mutant of its solutions.
func (p *page) proveCode(ctx context.Context, e folder.Exercise) []Finding {
	var found findings
	b, solved, err := p.benchFor(ctx, e)
	if err != nil {
		found.add(Fault, "%v", err)
		return found
	}
	defer b.Close()
	if solved[0].LacksPython() {
		found.add(Warning, "%s is not checked: %s", e.ID, solved[0].Failure.Message)
		return found
	}
	for i, solution := range e.Solutions {
		p.judge(&found, e.ID, Answer{Name: solution.File, Right: true}, solved[i])
	}
	if found.hasFault() {
		return found
	}
	answers := slices.Clone(p.Answers[e.ID])
	for _, mistake := range e.Mistakes {
		_, cause, _ := strings.Cut(mistake.Feedback, likelyCause)
		answers = append(answers, Answer{Name: mistake.File, Cell: mistake.Cell, Cause: cause, Shows: mistake.Feedback})
	}
	for _, answer := range answers {
		p.judge(&found, e.ID, answer, b.try(ctx, answer.Cell))
	}
	if len(e.Mistakes) == 0 {
		found.add(Warning, "%s lists no typical mistake", e.ID)
	}

	tried := 0
	tally, err := mutate.Prove(e, func(source string) mutate.Result {
		if ctx.Err() != nil {
			return mutate.Invalid
		}
		tried++
		switch a := b.try(ctx, source); {
		case a.Refused():
			return mutate.Invalid
		case a.Status(e.ID) == notebook.Passed:
			return mutate.Passed
		}
		return mutate.Failed
	})
	if err != nil {
		// Only a folder has an exercise.toml, in which to list the mutants that are still right.
		if e.Starter.File == "" {
			found.add(Warning, "%s", strings.ReplaceAll(err.Error(), mutate.Advice, "the check has a gap, unless it is still right"))
		} else {
			for line := range strings.SplitSeq(err.Error(), "\n") {
				found.add(Fault, "%s", line)
			}
		}
	}
	if tried > len(e.Solutions) && tally.Failed == 0 {
		found.add(Warning, "%s: no mutant was caught, so the check has not been tested", e.ID)
	}
	found.add(Detail, "%s: right answers %d, wrong answers %d, mutants caught %d, equivalent %d.", e.ID, len(e.Solutions), len(e.Mistakes), tally.Failed, tally.Equivalent)
	return found
}

const likelyCause = "Likely cause: "

var (
	internals   = regexp.MustCompile(`\.go:\d+|reflect\.|yaegi|<loopbook|the check has ended`)
	needsLine   = regexp.MustCompile(`panic|deadlock|still running after|never woken`)
	learnerLine = regexp.MustCompile(`In\[\d+\]:\d+`)
)

// judge holds what became of an answer against what must.
func (p *page) judge(found *findings, id string, answer Answer, a notebook.Attempt) {
	card := a.Text
	_, cause, _ := strings.Cut(card, likelyCause)
	level, what := Warning, ""
	switch {
	case a.Failure != nil:
		level, what = Fault, "fails its cell"
	case a.Status(id) != statusOf(answer.Right):
		level, what = Fault, strings.TrimSpace(fmt.Sprintf("must be marked %s, and is not. %s", statusOf(answer.Right), answer.Why))
	case !strings.Contains(card, answer.Shows):
		level, what = Fault, fmt.Sprintf("is not told %q", answer.Shows)
	case !strings.Contains(cause, answer.Cause):
		level, what = Fault, fmt.Sprintf("is not given the cause %q", answer.Cause)
	case answer.Cause == "" && cause != "" && (answer.Shows == "" || !strings.Contains(cause, answer.Shows)):
		what = "is given a likely cause that its feedback does not list"
	case internals.MatchString(card):
		what = "is shown the insides of the check or of the kernel"
	case !answer.Right && needsLine.MatchString(card) && !learnerLine.MatchString(card):
		what = "is not told its line"
	case p.Cards:
		level = Detail
	default:
		return
	}
	found.add(level, "%s\n%s", strings.TrimSpace(answer.Name+" "+what), shown(a))
}

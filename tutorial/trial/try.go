package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// StepsVariable is the environment variable that replaces a check's budget of steps.
const StepsVariable = "LOOPBOOK_CHECK_STEPS"

// A Report is what a check found.
type Report struct {
	Cases     int
	Schedules int // of goroutines, in all cases
	Remarks   []string
	Failure   *Failure // nil if the answer passed
	Printed   string
}

// A Failure is the first thing that a check found wrong.
type Failure struct {
	Input      string      // the case, if it was named
	Problem    string      // what was observed
	Difference *Difference // from [Trial.Equal]
	Detail     string      // the lines of a panic, a deadlock or a hang
	How        string      // the switches between goroutines that bring it about
	Cause      string      // from [Trial.Suspect]
	Run        *loop.Trace // of the schedule on which it was found, if goroutines were explored
	Unanswered bool        // there was nothing to judge yet

	// Kind and Words tell the problem with none of the answer's values, for an instructor's board.
	Kind  string
	Words string // the format given to [Trial.Fail], or what [Trial.Equal] compared
}

// Try runs check, muted and on a budget.
func Try(check func(*Trial)) Report {
	budget, err := budget()
	if err != nil {
		return unstarted(err)
	}
	printed, restore, err := overhear()
	if err != nil {
		return unstarted(err)
	}
	defer restore()

	tr := &Trial{printed: printed}
	defer tr.closeStores()
	err = host.Steps.Spend(budget, func(context.Context) {
		defer func() {
			// Any other panic is the answer's, and the host reports it with its line.
			if tr.hasFailed() {
				_ = recover()
			}
		}()
		check(tr)
	})
	if overrun, ok := errors.AsType[*host.Overrun](err); ok {
		tr.record(Failure{Kind: report.Endless, Problem: phrase.Say("Your answer was %v, so the check gave up.", phrase.Shown(overrun.Error())), Detail: strings.TrimSpace(overrun.At.Source)})
	} else if _, panicked := errors.AsType[*loop.PanicError](err); panicked {
		tr.record(Failure{Kind: report.Panicked, Problem: phrase.Text("Your answer panicked."), Detail: err.Error()})
	} else if err != nil {
		tr.record(Failure{Problem: phrase.Text("Your answer did not return."), Detail: err.Error()})
	}

	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.report.Printed = printed()
	return tr.report
}

// budget bounds one whole check. A good answer does not wait at all, because its
// sleeps pass on the virtual clock.
func budget() (b host.Budget, err error) {
	steps, err := Steps()
	return host.Budget{Steps: steps, Wait: 3 * time.Second}, err
}

// Steps returns how many steps a check may take.
func Steps() (int, error) {
	text := cmp.Or(os.Getenv(StepsVariable), "10000000")
	steps, err := strconv.Atoi(text)
	if err != nil || steps <= 0 {
		return 0, fmt.Errorf("%s must be a positive number, and is %q", StepsVariable, text)
	}
	return steps, nil
}

func unstarted(err error) Report {
	return Report{Failure: &Failure{Problem: phrase.Text("The check could not start."), Detail: err.Error()}}
}

func (tr *Trial) closeStores() {
	tr.mu.Lock()
	stores := tr.stores
	tr.mu.Unlock()
	for _, store := range stores {
		_ = store.Close() // it holds nothing worth keeping
	}
}

package durable

import (
	"errors"
	"fmt"
	"strings"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
)

// maxCrashPoints bounds CrashEverywhere, whose work grows with the square.
const maxCrashPoints = 500

const noCrash = "none"

// A Recovery tells how a workflow fared after one crash.
type Recovery struct {
	Crash    string   // such as "after checkpoint 2", or "none"
	Replayed []string // the steps that returned their checkpoints
	Rerun    []string // the steps whose code had begun, and ran again
	Result   string   // or the error's text
	Differs  bool     // from the result without a crash
}

// A RecoveryList prints as a table, and a notebook displays it as one.
type RecoveryList []Recovery

// CrashEverywhere runs body as a workflow without a crash, and then crashes and
// resumes it before and after each of its checkpoints, of which it may have 500.
// Each trial has an empty history in memory, a workflow ID of its own, and a
// virtual clock. The steps really run, many times over.
//
// A result that differs need not be wrong: steps that run again all start at once,
// so a race that was still open may have another winner.
func CrashEverywhere(body func(t *loop.Task) (string, error), opts ...WorkflowOption) (RecoveryList, error) {
	store, err := Open(inMemory)
	if err != nil {
		return nil, err
	}
	defer store.Close()

	var list RecoveryList
	play := func(extra WorkflowOption) (result string, err error) {
		id := fmt.Sprintf("trial-%d", len(list))
		workflow := store.Workflow(id, loop.Into(&result, body), append(opts[:len(opts):len(opts)], extra)...)
		if err = loop.Run(workflow, loop.VirtualClock()); err != nil {
			return "error: " + err.Error(), err
		}
		return result, nil
	}

	uncrashed, err := play(CrashAfter(maxCrashPoints + 1))
	if errors.Is(err, ErrCrashed) {
		return nil, phrase.Errorf("durable: CrashEverywhere needs a workflow of at most %d checkpoints, with no crash of its own", maxCrashPoints)
	} else if stopsRun(err) {
		return nil, err
	}
	list = append(list, Recovery{Crash: noCrash, Result: uncrashed})

	for point := range 2 * maxCrashPoints {
		n := point/2 + 1
		trial, crash := Recovery{Crash: beforeCheckpoint(int64(n))}, CrashBefore(n)
		if point%2 == 1 {
			trial.Crash, crash = afterCheckpoint(int64(n)), CrashAfter(n)
		}
		if _, err := play(crash); !errors.Is(err, ErrCrashed) {
			break
		}
		trial.Result, _ = play(func(s *settings) { s.watch = trial.note })
		trial.Differs = trial.Result != uncrashed
		list = append(list, trial)
	}
	return list, nil
}

func (r *Recovery) note(label, step string) {
	switch label {
	case labelReplayed:
		r.Replayed = append(r.Replayed, step)
	case labelRerun:
		r.Rerun = append(r.Rerun, step)
	}
}

func (list RecoveryList) table() table {
	return table{
		columns: []string{"crash", "replayed", "ran again", "result", ""},
		count:   len(list),
		empty:   "no trials",
		row: func(l phrase.Language, i int) []string {
			trial, verdict := list[i], ""
			if trial.Differs {
				verdict = l.Text("← differs")
			}
			if trial.Crash == noCrash {
				trial.Crash = l.Text(noCrash)
			} else if l != phrase.English {
				trial.Crash = phrase.Shown(trial.Crash)
			}
			return []string{trial.Crash, strings.Join(trial.Replayed, ", "), strings.Join(trial.Rerun, ", "), trial.Result, verdict}
		},
	}
}

// String returns the list as a table of plain text.
func (list RecoveryList) String() string { return list.table().text(phrase.English) }

// MIMEBundle returns the table for a notebook to display.
func (list RecoveryList) MIMEBundle() map[string]any { return list.table().bundle() }

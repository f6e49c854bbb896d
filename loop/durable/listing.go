package durable

import (
	"cmp"
	"database/sql"
	"slices"
	"strconv"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop/durable/internal/stored"
)

// WorkflowInfo describes a stored workflow.
type WorkflowInfo struct {
	ID     string
	Status string // "running", "unfinished", "done" or "failed"
	Steps  int    // how many have ended
	Error  string // why it failed
	Began  time.Time
}

// A WorkflowList prints as a table, and a notebook displays it as one.
type WorkflowList []WorkflowInfo

// Workflows lists the store's workflows, oldest first. After a crash, run the
// "unfinished" ones again.
func (s *Store) Workflows() (WorkflowList, error) {
	if err := s.usable(); err != nil {
		return nil, err
	}
	var list WorkflowList
	read := func(tx *sql.Tx) error {
		var h header
		var all []history
		err := s.db.scan(tx, &h, func(key int64) { all = append(all, history{key: key, header: h}) }, selectWorkflows)
		for i := 0; err == nil && i < len(all); i++ {
			one := all[i] // a copy, so that only one history is in memory at a time
			err = s.db.loadRows(tx, &one)
			list = append(list, s.describe(&one))
		}
		return err
	}
	if err := s.db.do(func() error { return s.db.snapshot(read) }); err != nil {
		return nil, err
	}
	return list, nil
}

func (s *Store) describe(past *history) WorkflowInfo {
	h := past.header
	info := WorkflowInfo{ID: h.id, Status: h.status, Began: time.Unix(0, h.began)}
	for i := range past.checkpoints {
		if past.checkpoints[i].kind == kindStep {
			info.Steps++
		}
	}
	switch {
	case h.status == statusFailed:
		info.Error = stored.Failure{JSON: h.failure}.Err().Error()
	case h.status == statusUnfinished && s.db.runners.taken(h.id):
		info.Status = statusRunning
	}
	return info
}

func (list WorkflowList) table() table {
	return table{
		columns: []string{"workflow", "status", "steps", "error"},
		count:   len(list),
		empty:   "no workflows",
		row: func(l phrase.Language, i int) []string {
			return []string{list[i].ID, l.Text(list[i].Status), strconv.Itoa(list[i].Steps), list[i].Error}
		},
	}
}

// String returns the list as a table of plain text.
func (list WorkflowList) String() string { return list.table().text(phrase.English) }

// MIMEBundle returns the table for a notebook to display.
func (list WorkflowList) MIMEBundle() map[string]any { return list.table().bundle() }

// StepInfo describes a step of a stored workflow.
type StepInfo struct {
	ID   int // in the order that the steps began, from 1
	Name string
	// Checkpoint is its place in the order of completions, from 1, or 0 if it is
	// unfinished. The timers of the workflow's own code take places too.
	Checkpoint int
	Status     string // "done", "failed", "cancelled" or "unfinished"
	Result     string // as JSON; empty after Do
	Error      string
	Attempts   int
	Began      time.Time
	Took       time.Duration
}

// A StepList prints as a table, and a notebook displays it as one.
type StepList []StepInfo

// Steps lists the steps of a workflow by ID.
func (s *Store) Steps(id string) (StepList, error) {
	if err := s.usable(); err != nil {
		return nil, err
	}
	var h history
	if err := s.db.do(func() error { return s.db.load(id, &h) }); err != nil {
		return nil, err
	}
	if h.key == 0 {
		return nil, phrase.Errorf("%w: %s holds no %q", ErrNotFound, s.db.path, id)
	}

	var list StepList
	ended := map[int64]bool{}
	for i := range h.checkpoints {
		if c := &h.checkpoints[i]; c.kind == kindStep {
			ended[c.number] = true
			list = append(list, c.describe())
		}
	}
	status := statusUnfinished
	if h.header.status != statusUnfinished {
		status = statusCancelled // the workflow returned without it
	}
	for _, begun := range h.starts {
		if !ended[begun.number] {
			list = append(list, StepInfo{ID: int(begun.number), Name: begun.name, Status: status, Began: time.Unix(0, begun.began)})
		}
	}
	slices.SortFunc(list, func(a, b StepInfo) int { return cmp.Compare(a.ID, b.ID) })
	return list, nil
}

func (c *checkpoint) describe() StepInfo {
	info := StepInfo{
		ID: int(c.number), Name: c.name, Checkpoint: int(c.position), Status: c.outcome,
		Attempts: int(c.attempts), Began: time.Unix(0, c.began), Took: time.Duration(c.ended - c.began),
	}
	switch c.outcome {
	case statusDone:
		info.Result = c.result
	case statusFailed:
		info.Error = stored.Failure{JSON: c.result}.Err().Error()
	}
	return info
}

func (list StepList) table() table {
	return table{
		columns: []string{"step ID", "name", "checkpoint", "status", "result"},
		count:   len(list),
		empty:   "no steps",
		row: func(l phrase.Language, i int) []string {
			step := list[i]
			position, status := "", l.Text(step.Status)
			if step.Checkpoint > 0 {
				position = strconv.Itoa(step.Checkpoint)
			}
			if step.Attempts > 1 {
				status = l.Say("%s on attempt %d", status, step.Attempts)
			}
			return []string{strconv.Itoa(step.ID), step.Name, position, status, step.Result + step.Error}
		},
	}
}

// String returns the list as a table of plain text.
func (list StepList) String() string { return list.table().text(phrase.English) }

// MIMEBundle returns the table for a notebook to display.
func (list StepList) MIMEBundle() map[string]any { return list.table().bundle() }

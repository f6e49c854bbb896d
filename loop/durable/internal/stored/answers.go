package stored

import (
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
)

// Answers holds what errors.Is has told one workflow about its steps' errors.
//
// An error's address dies with its process, and two errors may have one text.
// But a workflow asks the same questions in every run. So the first run answers
// them from the original error, and a replay is given those answers again.
type Answers struct {
	// Earlier holds the answers of earlier runs: "true" or "false", by the names that Take gave.
	Earlier map[string]string

	mu      sync.Mutex
	given   map[asked]bool
	targets map[question]int // how many different ones each was asked about
	unsaved map[string]string
	refusal atomic.Pointer[Refusal]
}

// A question is a call of errors.Is, as far as another process can recognise it.
type question struct {
	step                   int64
	node                   int
	targetType, targetText string
	doubtful               bool // with no original, the answer might wrongly be true
}

type asked struct {
	question
	target error
}

func (a *Answers) answer(q question, target error, decide func() bool) bool {
	key := asked{question: q}
	if canCompare(target) {
		key.target = target
	}
	a.mu.Lock()
	if answer, found := a.given[key]; found && key.target != nil {
		a.mu.Unlock()
		return answer
	}
	if a.given == nil {
		a.given, a.targets = map[asked]bool{}, map[question]int{}
	}
	a.targets[q]++
	name := fmt.Sprintf("step %d error %d is %s %q #%d", q.step, q.node, q.targetType, q.targetText, a.targets[q])
	a.mu.Unlock()

	earlier, found := a.Earlier[name]
	answer := earlier == "true" || !found && decide() // with no lock: an Is method may ask in its turn

	a.mu.Lock()
	defer a.mu.Unlock()
	a.given[key] = answer
	if !found && (answer || q.doubtful) { // any other is false again with no help
		if a.unsaved == nil {
			a.unsaved = map[string]string{}
		}
		a.unsaved[name] = strconv.FormatBool(answer)
	}
	return answer
}

// Take returns the answers that have yet to be stored.
func (a *Answers) Take() map[string]string {
	a.mu.Lock()
	defer a.mu.Unlock()
	unsaved := a.unsaved
	a.unsaved = nil
	return unsaved
}

// A Refusal is a call of errors.As that could not be given its true answer.
type Refusal struct {
	Step    int64
	Changed bool // the type is no longer the one that was stored
	Reason  string
}

func (r *Refusal) Error() string { return r.Reason }

// Refusal returns the first, or nil. The workflow must not go on after one.
func (a *Answers) Refusal() *Refusal { return a.refusal.Load() }

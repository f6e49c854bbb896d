package worker

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/loopbook/loopbook/kernel/eval"
)

// A journal keeps the latest entry of each key.
type journal struct {
	mu      sync.Mutex
	records map[string]record
	written int
}

type record struct {
	entry eval.Entry
	order int
}

func (j *journal) add(entries []eval.Entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.records == nil {
		j.records = map[string]record{}
	}
	for _, e := range entries {
		if j.written++; len(e.Data) == 0 {
			delete(j.records, e.Key)
		} else {
			j.records[e.Key] = record{e, j.written}
		}
	}
}

// entries returns the live entries in the order that they were written.
func (j *journal) entries() (entries []eval.Entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, r := range slices.SortedFunc(maps.Values(j.records), func(a, b record) int { return cmp.Compare(a.order, b.order) }) {
		entries = append(entries, r.entry)
	}
	return entries
}

func (j *journal) clear() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.records = nil
}

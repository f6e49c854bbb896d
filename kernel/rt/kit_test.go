package rt

import (
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// These tests run compiled functions as cells. Interpreted ones are in testdata/go-cells.

func TestMain(m *testing.M) {
	Connect(Console{Stdout: io.Discard, Stderr: &screen})
	os.Exit(m.Run())
}

var screen recorder

type recorder struct {
	mu   sync.Mutex
	text strings.Builder
}

func (r *recorder) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.Write(p)
}

func (r *recorder) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.String()
}

func mustReturn(t *testing.T, cell func()) {
	t.Helper()
	if ending := NewScope().Run(cell); ending != nil {
		t.Fatal(ending.Report())
	}
}

func mustEnd(t *testing.T, report string, cell func()) {
	t.Helper()
	if ending := NewScope().Run(cell); ending == nil || !strings.Contains(ending.Report(), report) {
		t.Fatalf("the cell ended with %+v, want %q", ending, report)
	}
}

func yieldUntil(done func() bool) {
	for !done() {
		runtime.Gosched()
	}
}

func (q queue) count() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.byAddress[q.address])
}

// goAndWait starts a goroutine, and returns once it stands in q.
func goAndWait(q queue, call func()) {
	before := q.count()
	Go(call)
	yieldUntil(func() bool { return q.count() > before })
}

package notebook

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/loopbook/loopbook/kernel/eval"
	"github.com/loopbook/loopbook/tutorial/display"
)

// maxRecorded bounds the output kept for saving, well within what Read accepts.
const maxRecorded = MaxSize / 4

// A screen stands in for JupyterLab during a run. It prints each output as
// text, and if it is recording keeps what Lab would show under each cell.
type screen struct {
	mu             sync.Mutex
	stdout, stderr io.Writer
	printErr       error

	recording bool
	recorded  int // bytes
	areas     []*area

	displays map[string]*output // by ID: any later cell can update one
	updated  []*output          // whose new text is yet to be printed
}

// An area is the output of one cell. It is the worker's sink.
type area struct {
	*screen
	cell        cell
	outputs     []*output
	clearOnNext bool
}

func newScreen(stdout, stderr io.Writer, recording bool) *screen {
	return &screen{stdout: stdout, stderr: stderr, recording: recording, displays: map[string]*output{}}
}

func (s *screen) addArea(c cell) *area {
	a := &area{screen: s, cell: c}
	s.areas = append(s.areas, a)
	return a
}

func (a *area) Stream(name, text string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if name == "stderr" {
		a.print(a.stderr, text)
	} else {
		a.print(a.stdout, text)
	}
	if !a.makeRoom(len(text)) {
		return
	}
	if len(a.outputs) == 0 || a.outputs[len(a.outputs)-1].stream != name {
		a.outputs = append(a.outputs, &output{stream: name})
	}
	last := a.outputs[len(a.outputs)-1]
	last.text = append(last.text, text...)
}

func (a *area) Show(id string, bundle display.Bundle) {
	a.mu.Lock()
	defer a.mu.Unlock()
	shown := &output{bundle: bundle}
	if id != "" {
		a.displays[id] = shown
	}
	a.printLines(a.stdout, shown.plainText())
	a.add(shown)
}

// Update prints nothing yet: a terminal gets only the form that the display has
// when the cell ends, not each frame of an animation.
func (a *area) Update(id string, bundle display.Bundle) {
	a.mu.Lock()
	defer a.mu.Unlock()
	shown := a.displays[id]
	if shown == nil {
		return
	}
	before, sizeBefore := shown.plainText(), shown.size()
	shown.bundle = bundle
	if a.recording {
		a.recorded += shown.size() - sizeBefore
	}
	if shown.plainText() != before && !slices.Contains(a.updated, shown) {
		a.updated = append(a.updated, shown)
	}
}

func (a *area) Clear(wait bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.clearOnNext = wait; !wait {
		a.clear()
	}
}

// end shows how the cell ended.
func (a *area) end(count int, outcome eval.Outcome) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.cell["execution_count"] = count
	a.printUpdates()
	if outcome.Value != nil {
		result := &output{bundle: outcome.Value, count: count}
		a.printLines(a.stdout, result.plainText())
		a.add(result)
	}
	if outcome.Failure != nil {
		a.printLines(a.stderr, strings.Join(outcome.Failure.Traceback, "\n"))
		a.add(&output{failure: outcome.Failure})
	}
}

func (a *area) add(o *output) {
	if a.makeRoom(o.size()) {
		a.outputs = append(a.outputs, o)
	}
}

// makeRoom does any clearing that waited for new output, and reports whether
// that output is to be recorded.
func (a *area) makeRoom(size int) bool {
	if !a.recording || a.recorded > maxRecorded {
		return false
	}
	if a.clearOnNext {
		a.clear()
	}
	a.recorded += size
	return true
}

func (a *area) clear() {
	if a.recorded <= maxRecorded { // past it, output has been lost for good
		for _, o := range a.outputs {
			a.recorded -= o.size()
		}
	}
	a.outputs, a.clearOnNext = nil, false
}

// finish puts the recorded outputs in their cells, once the worker has gone.
func (s *screen) finish() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.printUpdates()
	if s.printErr != nil {
		return fmt.Errorf("cannot print its output: %w", s.printErr)
	}
	if s.recorded > maxRecorded {
		return fmt.Errorf("its output is over the %d MiB that can be saved; print less", maxRecorded>>20)
	}
	for _, a := range s.areas {
		stored := []any{}
		for _, o := range a.outputs {
			stored = append(stored, o.stored())
		}
		a.cell["outputs"] = stored
	}
	return nil
}

func (s *screen) printUpdates() {
	for _, shown := range s.updated {
		s.printLines(s.stdout, shown.plainText())
	}
	s.updated = nil
}

func (s *screen) printLines(w io.Writer, text string) {
	if text != "" {
		s.print(w, strings.TrimSuffix(text, "\n")+"\n")
	}
}

func (s *screen) print(w io.Writer, text string) {
	if _, err := io.WriteString(w, text); err != nil && s.printErr == nil {
		s.printErr = err
	}
}

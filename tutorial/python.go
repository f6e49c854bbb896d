package tutorial

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/python"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/trial"
)

// Python returns the asyncio run of the cell that began with %%python --as name.
// Give it to [Draw] beside a Go trace, to see whether the two took the same turns.
func Python(name string) *loop.Trace {
	run, found := python.Kept(name)
	switch {
	case !found || name == "":
		panic(phrase.Sprintf("tutorial: no Python run is called %q: first run a cell that begins with %%%%python --as %s, and starts an event loop", name, name))
	case run == nil:
		return passedOver
	}
	return run
}

// passedOver stands for the run of a cell that had no Python to run it.
var passedOver = new(loop.Trace)

// A PythonCheck is the Check of an exercise that is answered in Python. It is
// Python source that defines check(trial, answer, ...).
type PythonCheck string

// goStepsInOne is about how many of Go's steps take as long as a traced call or line of Python.
const goStepsInOne = 20

// A pythonFunc is the name of a Python function that was handed in.
type pythonFunc string

// key tells it from a Go function of the same name.
func (f pythonFunc) key() string { return "def " + string(f) }

// pythonTutor serves Python cells.
type pythonTutor struct{}

func init() { python.Tutorial = pythonTutor{} }

func (pythonTutor) Watch(recording *loop.Trace, virtual bool) (end func()) {
	if virtual {
		return func() { Draw(recording) }
	}
	began := time.Now()
	return startLiveView(recording, func() time.Duration { return time.Since(began) }).end
}

func (pythonTutor) Check(id string) (source string, steps int) {
	a, ok := theWorkbook().open(id)
	if !ok {
		return "", 0
	}
	check, isPython := a.Check.(PythonCheck)
	steps, err := trial.Steps()
	if isPython && err == nil {
		return string(check), steps / goStepsInOne
	}
	theWorkbook().judge(id, a.judgedBy(), nil, func(Exercise) verdict {
		if isPython {
			return failed("The check could not start: %v.", err)
		}
		return failed("This exercise is answered in Go, in a cell with no `%s` line.", python.Command)
	})
	return "", 0
}

func (pythonTutor) Judge(id string, found json.RawMessage, unwritten bool) {
	var report pythonReport
	err := json.Unmarshal(found, &report)
	var answers []any
	for _, f := range report.Funcs {
		answers = append(answers, f)
	}
	theWorkbook().judge(id, byCheck, answers, func(e Exercise) verdict {
		if err != nil {
			return failed("The check's report cannot be read: %v.", err)
		}
		return verdictOnCode(e, report.translated(), unwritten)
	})
}

// A pythonReport says what its texts were made of, so that they can be made again in the reader's language.
type pythonReport struct {
	trial.Report
	Funcs   []pythonFunc
	Formats map[string][]string // for a text, its format and then its values
}

func (r pythonReport) translated() trial.Report {
	translate := func(text string) string {
		parts := r.Formats[text]
		if len(parts) == 0 {
			return phrase.Text(text)
		}
		var values []any
		for _, value := range parts[1:] {
			values = append(values, phrase.Text(value))
		}
		if format := phrase.Text(parts[0]); format != parts[0] {
			return fmt.Sprintf(format, values...)
		}
		return text
	}
	if f := r.Failure; f != nil {
		f.Input, f.Problem = translate(f.Input), translate(f.Problem)
	}
	return r.Report
}

func (pythonTutor) Help(function, id string) {
	progress := func(notebooks string) { Progress(strings.Fields(notebooks)...) }
	if help := map[string]func(string){"Hint": Hint, "Solution": Solution, "Starter": Starter, "Progress": progress}[function]; help != nil {
		help(id)
	}
}

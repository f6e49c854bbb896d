package worker

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/eval"
)

func failure(name, message string) *eval.Failure {
	return &eval.Failure{Name: name, Message: message, Traceback: []string{name + ": " + message}}
}

func stoppedEarly() *eval.Failure {
	return failure("interrupted", "the cell was stopped before it began")
}

// mends say what to do about the fatal errors that learners meet.
var mends = []struct{ cause, advice string }{
	{"concurrent map", "Two goroutines used one map at the same time. Guard it with a sync.Mutex, or use it from one goroutine only."},
	{"nlock of unlocked", "Each Unlock needs a Lock before it. Look for a second Unlock, such as a deferred one."},
	{"out of memory", "Look for something that grows without end. To raise the limit, set " + MemoryLimitVariable + " before Jupyter starts."},
	{"stack overflow", "Look for a recursion without end, or a value that contains itself."},
	{"signal: killed", "The system does that when the machine runs out of memory."},
}

// crashFailure explains a worker's death from its last words and its exit status.
func crashFailure(lastWords, status string) *eval.Failure {
	f := failure("fatal error", "the process that runs the cells ended ("+status+")")
	if lines := causeLines(lastWords); len(lines) > 0 {
		f.Message, f.Traceback = lines[0], lines
		for _, line := range lines {
			if name, message, _ := strings.Cut(line, ": "); name == "fatal error" || name == "panic" {
				f.Name, f.Message = name, message
				break
			}
		}
	}
	for _, mend := range mends {
		if strings.Contains(f.Message, mend.cause) {
			f.Traceback = append(f.Traceback, mend.advice)
			break
		}
	}
	return f
}

// causeLines drops the dump of goroutines and registers, which shows only the
// interpreter's insides.
func causeLines(lastWords string) (lines []string) {
	const maxLines = 20
	for line := range strings.Lines(lastWords) {
		line = strings.TrimRight(line, "\r\n")
		if strings.HasPrefix(line, "goroutine ") || line == "runtime stack:" || len(lines) == maxLines {
			break
		}
		// Each goroutine that sees a racing map says so.
		repeated := slices.Contains(lines, line)
		if line != "" && !repeated && !strings.HasPrefix(line, "runtime: sp=") && !strings.HasPrefix(line, "PC=") {
			lines = append(lines, line)
		}
	}
	return lines
}

// restoredNotice tells the learner what a new worker has and lacks.
func restoredNotice(lost []string) []string {
	const maxNames = 50
	notice := []string{"Go was restarted. Your imports, types, constants and functions are back; running goroutines are not."}
	if len(lost) == 0 {
		return append(notice, "No variables were lost.")
	}
	names := strings.Join(lost[:min(len(lost), maxNames)], ", ")
	if len(lost) > maxNames {
		names += fmt.Sprintf(" and %d more", len(lost)-maxNames)
	}
	return append(notice, "These variables are gone: "+names+". Run the cells that set them again.")
}

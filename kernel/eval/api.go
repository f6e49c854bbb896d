// Package eval holds a notebook's state: it checks, runs, completes and
// inspects cells. It knows nothing of Jupyter.
package eval

import "io"

// Config connects a Session to its front end. The writers must be safe for
// concurrent use: goroutines print during and after their cell.
type Config struct {
	Stdout, Stderr io.Writer
	// ReadLine asks the user for a line, without its newline. It returns io.EOF
	// if nobody can answer, and returns early once cancel is closed.
	ReadLine func(cancel <-chan struct{}) (string, error)
	// Journal, if set, hears of each change to the declarations before the cell
	// that made it runs. The latest entry of each key is what Restore needs.
	Journal func([]Entry)
}

// A Cell is source text to run.
type Cell struct {
	Number int // the execution count, for messages: In[3]
	Source string
}

// An Outcome is how a cell ended.
type Outcome struct {
	// Value is the last expression by MIME type, with at least text/plain.
	// It is nil if there is nothing to show.
	Value   map[string]any
	Failure *Failure
	// Replacement, if set, is the text that the cell should have from now on.
	Replacement string
}

// A Failure is what failed a cell.
type Failure struct {
	Name      string   // "compile error", "panic", "interrupted", "exit", "fatal error", ...
	Message   string   // one line
	Traceback []string // the whole report as plain lines, the message included
	Missing   []string // the names, and methods as "Type.Method", that a compile error found undefined
}

// An Entry is one live declaration, in a form that outlives the process.
type Entry struct {
	Key  string
	Data []byte // empty once the declaration is gone
}

// A Completion offers replacements for the bytes from Start to End.
type Completion struct {
	Start, End int
	Matches    []Match
}

// A Match is one name that could be typed.
type Match struct {
	Text      string
	Kind      string // "function", "variable", "constant", "type", "module", "property", "keyword", "magic"
	Signature string
}

// Completeness says whether a console should run what has been typed.
type Completeness string

// The answers of IsComplete.
const (
	Complete   Completeness = "complete"
	Incomplete Completeness = "incomplete"
	Invalid    Completeness = "invalid"
)

// Package report is all that a learner's machine tells a board. No field holds the
// learner's code, or anything that it printed or returned.
package report

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/loopbook/loopbook/internal/phrase"
)

// Record keeps an event for the board. It is nil unless the learner has joined one.
var Record func(Event)

// Course lists the built-in exercises in order. Package tutorial sets it.
var Course func() []Exercise

// An Event is a verdict, or else the help that was taken.
type Event struct {
	At       time.Time `json:"at"` // by the learner's clock
	Exercise Exercise  `json:"exercise"`

	Status string `json:"status,omitempty"`
	Edited bool   `json:"edited,omitempty"` // the cell has changed since it was last judged
	Guess  string `json:"guess,omitempty"`  // a choice's letter, or the program's lines in the order guessed
	Cause  Cause  `json:"cause,omitzero"`

	Hints    int  `json:"hints,omitempty"`
	Solution bool `json:"solution,omitempty"`
}

// The statuses of a verdict.
const (
	ToDo   = "todo"
	Failed = "failed"
	Passed = "passed"
)

// An Exercise describes itself, so that a board needs no copy of an instructor's course.
type Exercise struct {
	ID       string   `json:"id"`
	Own      bool     `json:"own,omitempty"` // it is not built in
	Kind     string   `json:"kind"`
	Title    string   `json:"title"`
	Notebook string   `json:"notebook,omitempty"`
	Place    int      `json:"place,omitempty"` // in its notebook, from 1, if that is known
	Answers  []Answer `json:"answers,omitempty"`
}

// The kinds of exercise.
const (
	Code       = "code"
	Prediction = "prediction"
	Question   = "question"
)

// An Answer is a guess that the exercise foresees: a choice, the true output or a trap.
type Answer struct {
	Guess string `json:"guess"`
	Text  string `json:"text,omitempty"`
	Why   string `json:"why,omitempty"`
	Right bool   `json:"right,omitempty"`
}

// Key tells exercises apart. Two notebooks may each define their own "q1".
func (e Exercise) Key() string {
	if !e.Own {
		return e.ID
	}
	return fmt.Sprintf("%s~%.4x", e.ID, sha256.Sum256(fmt.Append(nil, e.Kind, e.Title, e.Answers)))
}

// A Cause is why an attempt failed, in the words of the check's author.
type Cause struct {
	Kind   string `json:"kind,omitempty"`
	Words  string `json:"words,omitempty"`  // the format given to Fail, or what Equal compared
	Likely string `json:"likely,omitempty"` // the text given to Suspect
}

// The kinds of cause. Python's checks spell them too.
const (
	Refused    = "fail"
	Unequal    = "equal"
	LostError  = "lost-error"
	Panicked   = "panic"
	Deadlocked = "deadlock"
	Raced      = "race"
	Leaked     = "leak"
	Endless    = "endless"
	WrongType  = "type"
	BrokenCell = "cell"
	Unwritten  = "unwritten" // the answer is being edited, and still calls ToDo
	Slip       = "slip"      // what was typed is no guess
	Changed    = "changed"   // the program to be predicted was edited
)

// A Batch is a stretch of a learner's journal. It may be empty, to say that they are there.
type Batch struct {
	Learner string    `json:"learner"` // random, and known only to them and the board
	Name    string    `json:"name"`
	Now     time.Time `json:"now"` // by the clock of the events, of which only ages are believed
	From    int64     `json:"from"`
	To      int64     `json:"to"`
	More    bool      `json:"more,omitempty"`
	Events  []Event   `json:"events,omitempty"`
}

// A Receipt says how much of the journal the board has. The next batch starts there,
// so nothing is lost or counted twice, whichever side restarts.
type Receipt struct {
	Have *int64 `json:"have"`
}

// Limits on what is sent.
const (
	MaxName    = 60      // characters
	MaxBatch   = 1 << 20 // bytes
	maxAnswers = 26
)

// Clean returns e with its texts fit to show, and of bounded size.
func (e Event) Clean() Event {
	x := &e.Exercise
	x.ID, x.Title, x.Notebook = line(x.ID, 100), line(x.Title, 200), line(x.Notebook, 100)
	answers := x.Answers[:min(len(x.Answers), maxAnswers)]
	x.Answers = nil
	for _, a := range answers {
		x.Answers = append(x.Answers, Answer{lines(a.Guess), line(a.Text, 200), line(a.Why, 300), a.Right})
	}
	e.Guess, e.Hints = lines(e.Guess), min(max(e.Hints, 0), 99)
	e.Cause = Cause{line(e.Cause.Kind, 20), line(e.Cause.Words, 300), line(e.Cause.Likely, 300)}
	return e
}

func line(text string, width int) string { return phrase.Clip(phrase.OneLine(text), width) }

func lines(text string) string {
	var kept []string
	for l := range strings.SplitSeq(phrase.Clip(text, 1000), "\n") {
		kept = append(kept, phrase.OneLine(l))
	}
	return strings.Join(kept, "\n")
}

// CleanName returns a name as a board shows it, however its accents and spaces were typed.
func CleanName(name string) (string, error) {
	name = strings.Join(strings.Fields(norm.NFC.String(phrase.OneLine(name))), " ")
	if !strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.S, unicode.P) }) {
		return "", errors.New("the name is empty")
	}
	if n := utf8.RuneCountInString(name); n > MaxName {
		return "", fmt.Errorf("the name has %d characters, and the limit is %d", n, MaxName)
	}
	return name, nil
}

// Package board serves an instructor's live view of a room. Learners' kernels send
// it the events of package report, by way of package join.
package board

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/board/report"
)

// Limits, each well above what a real room brings.
const (
	maxLearners     = 2000
	maxOwnExercises = 1000 // in a room, besides the built-in ones
	maxIntroduced   = 250  // of those, by one learner
	maxCauses       = 8    // kept of one learner at one exercise
	maxBatchRate    = 50   // a second, from one learner
)

const (
	// awayAfter is the silence after which a learner no longer counts as present.
	awayAfter = time.Minute
	// longestPause is the longest silence that counts as time at work: the board
	// may have been out of reach. After a longer one, the learner had gone home.
	longestPause = 30 * time.Minute
)

var (
	errRoomFull = fmt.Errorf("the room is full, with %d learners", maxLearners)
	errTooFast  = errors.New("too many reports; try again in a second")
)

// A room is all that a board knows. Its exported fields are the state file's format.
type room struct {
	Version     int
	Code, Token string
	Opened      time.Time
	Learners    []*learner        // in order of arrival
	Exercises   []report.Exercise // those that are not in course, as they were met
	Chosen      string            // the key of the exercise that the presenter chose, if any
	Revealed    map[string]bool

	course []report.Exercise
	byID   map[string]*learner
	known  map[string]bool // the keys of all exercises
}

type learner struct {
	ID, Name   string
	Have       int64     // how much of their journal has been applied
	Seen       time.Time // up to when Marks is complete
	Current    string    // the exercise at which they last did something new
	Active     time.Time // when that was
	Hidden     bool      `json:",omitempty"`
	Introduced int       `json:",omitempty"`
	Marks      map[string]*mark

	second  time.Time // the one in which batches are being counted
	batches int
}

// A mark is how far one learner has got with one exercise.
type mark struct {
	Status   string         `json:",omitempty"`
	Last     attempt        `json:",omitzero"` // the latest that was not an untouched starter
	Tries    int            `json:",omitempty"`
	First    attempt        `json:",omitzero"`  // the first guess, unless the solution was seen before it
	Causes   []report.Cause `json:",omitempty"` // the different ones met, the latest last
	Stuck    time.Duration  `json:",omitempty"`
	Hints    int            `json:",omitempty"`
	Solution bool           `json:",omitempty"`

	// Struggling is whether time at this exercise counts as stuck. It does not after a
	// wrong prediction, whose card shows the true output and leaves nothing to do.
	Struggling bool `json:",omitempty"`
}

type attempt struct {
	Status string
	Guess  string       `json:",omitempty"`
	Cause  report.Cause `json:",omitzero"`
}

// receive applies a batch, if it is the next, and returns how much of the journal the room has.
func (r *room) receive(b report.Batch, now time.Time) (have int64, err error) {
	name, err := report.CleanName(b.Name)
	if err != nil {
		return 0, err
	}
	if b.Learner == "" || len(b.Learner) > 64 || b.From < 0 || b.To < b.From {
		return 0, errors.New("this is not a learner's report")
	}
	l := r.byID[b.Learner]
	if l == nil {
		if len(r.Learners) >= maxLearners {
			return 0, errRoomFull
		}
		l = &learner{ID: b.Learner, Seen: r.Opened, Marks: map[string]*mark{}}
		r.Learners, r.byID[l.ID] = append(r.Learners, l), l
	}
	if second := now.Truncate(time.Second); !second.Equal(l.second) {
		l.second, l.batches = second, 0
	}
	if l.batches++; l.batches > maxBatchRate {
		return 0, errTooFast
	}
	l.Name = name
	if b.From != l.Have {
		return l.Have, nil
	}
	for _, e := range b.Events {
		if e = e.Clean(); r.admit(e.Exercise, l) {
			l.advance(now.Add(-max(b.Now.Sub(e.At), 0)))
			l.apply(e)
		}
	}
	if l.Have = b.To; !b.More {
		l.advance(now)
	}
	return l.Have, nil
}

// admit reports whether the room has the exercise, which it adds if there is space.
func (r *room) admit(e report.Exercise, by *learner) bool {
	if !r.known[e.Key()] && e.ID != "" && len(r.Exercises) < maxOwnExercises && by.Introduced < maxIntroduced {
		r.Exercises, r.known[e.Key()] = append(r.Exercises, e), true
		by.Introduced++
	}
	return r.known[e.Key()]
}

// advance moves the learner's time on. It never goes back, whatever their clock does.
func (l *learner) advance(to time.Time) {
	pause := to.Sub(l.Seen)
	if pause <= 0 {
		return
	}
	if m := l.Marks[l.Current]; m != nil && m.Struggling && pause <= longestPause {
		m.Stuck += pause
	}
	l.Seen = to
}

func (l *learner) apply(e report.Event) {
	key := e.Exercise.Key()
	m := l.Marks[key]
	if m == nil {
		m = new(mark)
		l.Marks[key] = m
	}
	var isNews bool
	switch e.Status {
	case report.ToDo, report.Failed, report.Passed:
		isNews = m.judge(e)
	default:
		isNews = m.Struggling && (e.Hints > m.Hints || e.Solution && !m.Solution)
		m.Hints, m.Solution = max(m.Hints, e.Hints), m.Solution || e.Solution
	}
	if isNews {
		l.Current, l.Active = key, l.Seen
	}
}

// judge takes a verdict, and reports whether it came of new work, not of a re-run.
func (m *mark) judge(e report.Event) (isNews bool) {
	m.Status = e.Status
	if e.Status == report.ToDo && e.Cause.Kind != report.Unwritten {
		m.Struggling = false
		return false
	}
	this := attempt{e.Status, e.Guess, e.Cause}
	m.Struggling = e.Status != report.Passed && (e.Exercise.Kind != report.Prediction || e.Guess == "")
	if this == m.Last && (!e.Edited || e.Guess != "") {
		return false
	}
	m.Last = this
	m.Tries++
	if e.Guess != "" && m.First.Guess == "" && !m.Solution {
		m.First = attempt{Status: e.Status, Guess: e.Guess}
	}
	if e.Status != report.Passed && e.Guess == "" {
		m.Causes = append(slices.DeleteFunc(m.Causes, func(c report.Cause) bool { return c == e.Cause }), e.Cause)
		m.Causes = m.Causes[max(len(m.Causes)-maxCauses, 0):]
	}
	return true
}

func (l *learner) isAway(now time.Time) bool { return now.Sub(l.Seen) > awayAfter }

// exercises returns those of every notebook that someone has begun, in the course's order.
func (r *room) exercises() []report.Exercise {
	touched := map[string]bool{}
	for _, l := range r.Learners {
		for key := range l.Marks {
			touched[key] = touched[key] || !l.Hidden
		}
	}
	begun := map[string]bool{}
	for _, e := range r.course {
		begun[e.Notebook] = begun[e.Notebook] || touched[e.Key()]
	}
	list := slices.DeleteFunc(slices.Clone(r.course), func(e report.Exercise) bool { return !begun[e.Notebook] })
	for _, e := range r.Exercises {
		if touched[e.Key()] {
			list = append(list, e)
		}
	}
	slices.SortStableFunc(list, func(a, b report.Exercise) int {
		if a.Notebook != b.Notebook {
			return strings.Compare(a.Notebook, b.Notebook)
		}
		return a.Place - b.Place
	})
	return list
}

// labels tells apart learners of one name, by their order of arrival: "An", "An (2)".
func (r *room) labels() map[*learner]string {
	labels, taken, count := map[*learner]string{}, map[string]bool{}, map[string]int{}
	for _, l := range r.Learners {
		label, name := l.Name, strings.ToLower(l.Name)
		for taken[strings.ToLower(label)] {
			count[name]++
			label = fmt.Sprintf("%s (%d)", l.Name, count[name]+1)
		}
		labels[l], taken[strings.ToLower(label)] = label, true
	}
	return labels
}

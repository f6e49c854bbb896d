package story_test

import (
	"errors"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

var seeds = flag.Uint64("seeds", 150, "how many random programs to hold to their own account")

// Every sentence and every item of a panel must have one of the forms in
// forms_test.go, and be borne out by the program's own account.
func TestEveryClaimIsTrue(t *testing.T) {
	claims, met := 0, map[*form]bool{}
	ran := uint64(0)
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			ran++
			w, trace := testify(seed)
			for _, s := range []*story.Story{story.TellInFull(trace), story.Tell(trace)[0]} {
				h := &hearing{witness: w, story: s, met: met}
				h.hear()
				if claims += h.claims; len(h.untrue) > 0 {
					t.Fatalf("%s\n\n%s", strings.Join(h.untrue, "\n"), told(s))
				}
			}
		})
	}
	for _, forms := range [][]*form{whyForms, cancelForms, wakeForms, didForms} {
		for _, f := range forms {
			if !met[f] && !f.rare && ran == *seeds {
				t.Errorf("no story said %s", f.pattern)
			}
		}
	}
	t.Logf("%d claims", claims)
}

// A hearing holds a story to a witness's account, step by step.
type hearing struct {
	*witness
	story  *story.Story
	met    map[*form]bool
	claims int
	untrue []string

	index       int
	step        story.Step
	me          string
	first, last int // the step's entries; with none, last is the latest before it, and first the next
}

func (h *hearing) want(holds bool, format string, args ...any) {
	if h.claims++; !holds {
		h.untrue = append(h.untrue, fmt.Sprintf("step %d: ", h.index)+fmt.Sprintf(format, args...))
	}
}

// A form is a way to say something, with a test of whether it is so.
type form struct {
	pattern *regexp.Regexp
	holds   func(h *hearing, words []string) bool
	rare    bool
}

func says(pattern string, holds func(h *hearing, words []string) bool) *form {
	return &form{pattern: regexp.MustCompile("^" + pattern + "$"), holds: holds}
}

func (f *form) rarely() *form { f.rare = true; return f }

func (h *hearing) bearsOut(text string, forms []*form) bool {
	for _, f := range forms {
		if words := f.pattern.FindStringSubmatch(text); words != nil {
			h.met[f] = true
			return f.holds(h, words[1:])
		}
	}
	return false
}

func (h *hearing) hear() {
	h.last = -1
	for h.index, h.step = range h.story.Steps {
		h.first, h.me = h.last+1, ""
		if h.step.Kind == story.Skipped {
			h.last = linesIn(h.step.Panels.Output) - 1
			continue
		}
		if h.step.InLane() {
			h.me = h.story.Lanes[h.step.Lane]
		}
		h.hearTracks()
		h.hearMarks()
		h.want(h.bearsOut(h.step.Why, whyForms), "%s", h.step.Why)
		for _, sentence := range h.step.Did {
			h.want(h.bearsOut(sentence, didForms), "%s", sentence)
		}
		h.hearPanels(h.step.Panels)
		h.hearLevels()
	}
	h.want(h.last == len(h.entries)-1, "the story has %d of %d lines", h.last+1, len(h.entries))
	h.want(h.bearsOut(h.story.Ending, endingForms), "%s", h.story.Ending)
}

func linesIn(output []string) int {
	number, _, _ := strings.Cut(output[len(output)-1], " ")
	n, _ := strconv.Atoi(number)
	return n
}

// hearMarks finds the step's entries, and checks who printed them and when.
func (h *hearing) hearMarks() {
	for _, m := range h.step.Marks {
		if m.Kind == story.Printed {
			h.want(m.Text == strconv.Itoa(m.Number-1) && m.Number-1 > h.last, "line %d is %s", m.Number, m.Text)
		}
	}
	h.last = linesIn(h.step.Panels.Output) - 1
	for _, e := range h.entries[h.first : h.last+1] {
		h.want(e.who == h.me && e.time == h.step.Start, "%s printed at %v", e.who, e.time)
	}
}

func (h *hearing) hearTracks() {
	for lane, track := range h.step.Tracks {
		if name := h.story.Lanes[lane]; track.State == story.Waiting {
			h.want(h.waitsFor(h.last, name, track.Wait), "%s's lane says %s", name, track.Wait)
			h.want(strings.Contains(track.Wait, track.Brief) || strings.HasSuffix(track.Wait, strings.TrimPrefix(track.Brief, "held by")+" never released"),
				"%s's lane says %s for %s", name, track.Brief, track.Wait)
		}
	}
}

// waitsFor reports whether, at an entry, a task's wait can be told so.
func (h *hearing) waitsFor(at int, task, told string) bool {
	now := h.entries[at]
	name := now.waits[task].name
	for i, holder := range now.holders {
		switch {
		case name != lockName(i) || holder == "":
		case now.outcomes[holder] != "":
			return told == name+" that "+holder+" never released"
		default:
			return told == name+" held by "+holder
		}
	}
	return name != "" && told == name
}

func whole(items []string) (listed []string, all bool) {
	if n := len(items) - 1; n >= 0 && strings.HasPrefix(items[n], "and ") {
		return items[:n], false
	}
	return items, true
}

func (h *hearing) hearPanels(p *story.Panels) {
	now := h.entries[h.last]
	ready, allReady := whole(p.Ready)
	waiting, allWaiting := whole(p.Waiting)
	h.want(len(ready) == 0 || h.step.InLane(), "the loop rests with %v ready", ready)
	if slices.ContainsFunc(h.story.Steps[h.index:min(h.index+2, len(h.story.Steps))], func(s story.Step) bool { return s.Kind == story.Aside }) {
		return // the loop is ending tasks by force, which they cannot log
	}
	h.hearReady(ready)

	accounted := slices.Clone(ready)
	var sleepers []string
	for _, item := range waiting {
		task, told, _ := strings.Cut(item, " → ")
		told, rest, several := strings.Cut(told, ": ")
		if told == "Gather" {
			told = now.waits[task].name
		}
		h.want(h.waitsFor(h.last, task, told) && strings.HasPrefix(item, task+" → "+strings.Split(told, "(")[0]), "waiting: %s", item)
		for _, name := range names(rest) {
			h.want(!several || slices.Contains(now.waits[task].tasks, name) && now.outcomes[name] == "", "waiting: %s", item)
		}
		accounted, sleepers = append(accounted, task), append(sleepers, task)
	}
	for task := range now.waits {
		h.want(!allReady || !allWaiting || slices.Contains(accounted, task), "%s is neither ready nor waiting", task)
	}
	h.hearTimers(p.Timers, sleepers)
	for _, item := range p.Shared {
		h.want(h.bearsOut(item, sharedForms), "shared: %s", item)
	}

	lines, earlier := p.Output, 0
	if _, err := fmt.Sscanf(lines[0], "… %d earlier", &earlier); err == nil {
		lines = lines[1:]
	}
	for i, line := range lines {
		h.want(line == fmt.Sprint(earlier+i+1, earlier+i), "output: %v", p.Output)
	}
	h.want(p.NewLines == min(len(lines), h.last+1-h.first), "%d lines are new", p.NewLines)
}

// hearReady checks that the tasks in the ready queue are those that run next, in that order.
func (h *hearing) hearReady(ready []string) {
	next := h.last + 1
	for _, name := range ready {
		if strings.HasPrefix(name, "call ") {
			name = "callbacks"
		}
		silent := h.entries[h.last].waits[name].goesOn() &&
			(next == len(h.entries) || h.entries[next].who != name || h.entries[next].time > h.step.End)
		if strings.HasPrefix(name, "(") || !h.ran(name) || silent {
			continue
		}
		if next == len(h.entries) {
			h.want(name == "callbacks", "%s is ready, and never runs", name) // the run may end first
			return
		}
		h.want(h.entries[next].who == name && h.entries[next].time == h.step.End, "ready: %v", ready)
		for next++; next < len(h.entries) && h.entries[next].who == name && (name != "callbacks" || h.entries[next].verb != "starts"); {
			next++
		}
	}
}

func (h *hearing) hearTimers(items, waiting []string) {
	listed, all := whole(items)
	var set []string
	for _, t := range h.entries[h.last].timers {
		item := fmt.Sprintf("at %v: %s's %s", t.due, t.owner, t.call)
		if t.owner == "" {
			item = fmt.Sprintf("at %v: call", t.due)
		}
		set = append(set, item)
		if t.due > h.step.Start && (t.owner == "" || slices.Contains(waiting, t.owner)) {
			h.want(!all || slices.ContainsFunc(listed, func(s string) bool { return strings.HasPrefix(s, item) }), "timers lack %s", item)
		}
	}
	for _, item := range listed {
		h.want(slices.ContainsFunc(set, func(s string) bool { return strings.HasPrefix(item, s) }), "timer: %s", item)
	}
}

func (h *hearing) hearLevels() {
	for i, level := range h.step.Levels {
		switch name := h.story.Gauges[i].Name; {
		case !level.Known:
		case name == "Queue of 2":
			h.want(level.Count == h.entries[h.last].queued && level.Exhausted == (level.Count == queueSize), "%s: %+v", name, level)
		default:
			h.want(name == "Semaphore: free" && h.permitsFree(level.Count) && level.Exhausted == (level.Count == 0), "%s: %+v", name, level)
		}
	}
}

// permitsFree allows for those that are set aside for waiters who have yet to run.
func (h *hearing) permitsFree(n int) bool {
	now, waiters := h.entries[h.last], 0
	for _, w := range now.waits {
		if strings.HasPrefix(w.name, "a permit") {
			waiters++
		}
	}
	return n <= permits-now.inside && n >= max(0, permits-now.inside-waiters)
}

// The questions that the forms put to the account.

var taskName = regexp.MustCompile(`\b(t\d+|main)\b`)

func names(list string) []string { return taskName.FindAllString(list, -1) }

func all(list string, is func(name string) bool) bool {
	return !slices.ContainsFunc(names(list), func(name string) bool { return !is(name) })
}

func (h *hearing) ran(task string) bool {
	return slices.ContainsFunc(h.entries, func(e entry) bool { return e.who == task })
}

// before is how things stood as the step began.
func (h *hearing) before() moment { return h.entries[h.first-1].moment }

// waited is what the step's task had been waiting for.
func (h *hearing) waited() wait { return h.before().waits[h.me] }

// count counts the entries from one to another in which who did something with success.
func (h *hearing) count(from, to int, who, verb, object string) (n int) {
	if who == "a callback" {
		who = "callbacks"
	}
	for _, e := range h.entries[from : to+1] {
		if (e.who == who || who == "") && e.verb == verb && e.object == object && e.err == nil {
			n++
		}
	}
	return n
}

// justDid reports whether who did something at this instant, while the step's task waited.
func (h *hearing) justDid(who, verb, object string) bool {
	from := h.waited().since
	for from < h.first && h.entries[from].time < h.step.Start {
		from++
	}
	return h.count(from, h.first-1, who, verb, object) > 0
}

func (h *hearing) does(verb, object string) bool {
	return h.count(h.first, h.last, h.me, verb, object) > 0
}

// endOf returns the entry in which a task ended, or -1 if it never ran.
func (h *hearing) endOf(task string) int {
	return slices.IndexFunc(h.entries, func(e entry) bool { return e.who == task && e.verb == "ends" })
}

func (h *hearing) hasEnded(task, how string) bool {
	return h.entries[h.last].outcomes[task] == how || !h.ran(task) && how == "ended as cancelled"
}

// endedTheWait reports whether it was this task's end, and no other's, that the wait needed.
func (h *hearing) endedTheWait(task, how string) bool {
	w, end := h.waited(), h.endOf(task)
	if !slices.Contains(w.tasks, task) || !h.hasEnded(task, how) {
		return false
	}
	if end < 0 {
		return true
	}
	early := w.name == "Wait(FirstDone)" || strings.HasPrefix(w.name, "Gather") && how != "finished"
	for _, other := range w.tasks {
		rival := h.endOf(other)
		counts := w.name == "Wait(FirstDone)" || h.entries[end].outcomes[other] != "finished"
		if rival >= 0 && (early && counts && rival < end || !early && rival > end) {
			return false
		}
	}
	return end > w.since && h.entries[end].time == h.step.Start
}

// began returns the first entry at which a cancellation that a task hears now can
// have been asked for: that of its last turn, unless a Group has held it back.
func (h *hearing) began(task string) int {
	if h.hadGroup(task) {
		return 0
	}
	i := h.first - 1
	for i > 0 && h.entries[i].who != task {
		i--
	}
	for i > 0 && h.entries[i-1].who == task {
		i--
	}
	return i
}

func (h *hearing) hadGroup(task string) bool {
	return slices.ContainsFunc(h.entries[:h.last+1], func(e entry) bool { return e.who == task && e.verb == "leaves" })
}

func (h *hearing) timedOut(task, call string) bool {
	return slices.ContainsFunc(h.before().timers, func(t timer) bool {
		return t.owner == task && strings.HasPrefix(t.call, call) && t.due <= h.step.Start
	})
}

// passesOn reports whether a task waits for another in a way that passes a cancellation on.
func (h *hearing) passesOn(at int, waiter, task string) bool {
	w := h.entries[at].waits[waiter]
	return slices.Contains(w.tasks, task) && (w.name == task || strings.HasPrefix(w.name, "Gather"))
}

// stuck reports whether the program came to a stand at an entry: all that follows is cancelled.
func (h *hearing) stuck(at int) bool {
	now := h.entries[at]
	return now.outcomes["main"] == "" && len(now.waits) > 0 &&
		!slices.ContainsFunc(now.timers, func(t timer) bool { return t.due > now.time }) &&
		(at+1 == len(h.entries) || h.entries[at+1].err != nil)
}

func (h *hearing) wasStuck() bool {
	return slices.ContainsFunc(h.story.Steps[:h.index+1], func(s story.Step) bool { return s.Kind == story.Stuck })
}

// hadCauseToStop reports whether anything in the account can have cancelled a task.
func (h *hearing) hadCauseToStop(task string, seen ...string) bool {
	if slices.Contains(seen, task) {
		return false
	}
	ranOut := func(e entry) bool {
		return slices.ContainsFunc(e.timers, func(t timer) bool {
			return t.owner == task && strings.HasPrefix(t.call, "WaitFor") && t.due <= h.step.Start
		})
	}
	if h.count(0, h.last, "", "cancels", task) > 0 || slices.ContainsFunc(h.entries[:h.first], ranOut) || h.group[task] != "" ||
		h.before().outcomes["main"] != "" || h.wasStuck() {
		return true
	}
	for child, owner := range h.group {
		if owner == task && h.hasEnded(child, "failed") {
			return true
		}
	}
	for at := h.first - 1; at >= h.began(task); at-- {
		for waiter := range h.entries[at].waits {
			if h.passesOn(at, waiter, task) && h.hadCauseToStop(waiter, append(seen, task)...) {
				return true
			}
		}
	}
	return false
}

// leftGroup reports whether the body of a task's Group has returned an error.
func (h *hearing) leftGroup(task string, cancelled bool) bool {
	return slices.ContainsFunc(h.entries[:h.last+1], func(e entry) bool {
		return e.who == task && e.verb == "leaves" && e.err != nil && errors.Is(e.err, loop.ErrCancelled) == cancelled
	})
}

// runsNext reports whether a task that was waiting goes on at this instant.
func (h *hearing) runsNext(task string) bool {
	i := slices.IndexFunc(h.entries[h.last+1:], func(e entry) bool { return e.who == task })
	return h.entries[h.last].waits[task].name != "" && (i >= 0 && h.entries[h.last+1+i].time == h.step.Start || h.entries[h.last].waits[task].goesOn())
}

func duration(text string) time.Duration {
	d, _ := time.ParseDuration(text)
	return d
}

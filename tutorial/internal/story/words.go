package story

// All of a story's words are in the files words*.go. Each message is one format
// string, given to say: a sentence, a clause that could stand as one, or a name.
// They are computed from facts, and nothing reads them again.

import (
	"errors"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/internal/state"
)

func say(format string, args ...any) string { return phrase.Say(format, args...) }

// count takes a message for one, and a format for any other number.
func count(n int, one, other string) string { return phrase.Plural(n, one, other) }

// A wording puts a run into words, as it stands at one moment.
type wording struct {
	*run
	state *state.State
}

// maxNamed is how many things a sentence names before it counts the rest.
const maxNamed = 4

// some lists the names of the first few of total things.
func some(names []string, total int) string {
	if total > len(names) {
		names = append(names, more(total-len(names)))
	}
	return phrase.List(names)
}

func quote(text string) string { return say("“%s”", text) }
func more(n int) string        { return say("%s more", phrase.Number(n)) }
func andMore(n int) string     { return say("and %s more", phrase.Number(n)) }
func countTurns(n int) string  { return count(n, "1 turn", "%s turns") }
func countLines(n int) string  { return count(n, "1 line", "%s lines") }
func unnamedRun(n int) string  { return say("run %d", n) }

func markStopped() string               { return say("stopped here") }
func markBlocks(d time.Duration) string { return say("blocks the loop for %s", Time(d)) }

// Describe says what a picture of stories shows, for a reader who cannot see it.
func Describe(stories ...*Story) string {
	var sentences []string
	for _, s := range stories {
		sentences = append(sentences, say("Timeline of %s.", phrase.List(s.Lanes)), s.Ending)
	}
	return strings.Join(sentences, " ")
}

func (r *run) sayEnding() string {
	if race := r.ending.race; race != nil && r.ending.over {
		return r.sayEnd() + " " + r.sayRace(race)
	}
	return r.sayEnd()
}

func (r *run) sayEnd() string {
	switch e, at := r.ending, Time(r.duration); {
	case len(r.events) == 0 && !r.partial:
		return say("Nothing has been recorded. Run a program with the option loop.Record(trace) first.")
	case !e.over:
		return say("The run has not ended.")
	case e.leak != "":
		return say("The program ends at %s. Had it gone on, there would be a leak: %s.", at, e.leak)
	case e.endless != "":
		return say("The program would never end: %s.", e.endless)
	case e.err == nil && e.cutOff != nil:
		return say("The program ends at %s, and does not wait for %s.", at, some(r.names(e.cutOff), len(e.cutOff)))
	case e.err == nil:
		return say("The run ends at %s.", at)
	case errors.Is(e.err, loop.ErrInterrupted):
		return say("The run is stopped at %s.", at)
	case e.deadlock != "":
		return say("The run ends in a deadlock: %s.", e.deadlock)
	default:
		return say("The run fails at %s with %s.", at, quote(phrase.Error(e.err, 2*textWidth)))
	}
}

func (w wording) deadlock() string {
	waiting := w.state.Waiting()
	return strings.Join(list(len(waiting), func(i int) string {
		return say("%s waits for %s", w.name(waiting[i].ID), w.waitNow(waiting[i]))
	}), "; ")
}

// What folding hides.

func sayPolling(turns int, lanes []string) string {
	if turns == 0 {
		return say("The loop never rests: it gives turn after turn to %s, and each only yields.", phrase.List(lanes))
	}
	return say("The loop never rests: it gives %s to %s, and each only yields.", countTurns(turns), phrase.List(lanes))
}

func saySkipped(turns int) string {
	if turns == 0 {
		return say("The picture leaves out some steps here.")
	}
	return say("The picture leaves out %s here.", countTurns(turns))
}

func sayStepsLeftOut() string { return say("Some steps are left out here.") }

func saySkippedLines(n int) string { return say("They print %s.", countLines(n)) }

func (c *cast) sayCrowd(n int) string {
	if c.goroutines {
		return count(n, "The last lane stands for 1 goroutine.", "The last lane stands for %s goroutines.")
	}
	return count(n, "The last lane stands for 1 task.", "The last lane stands for %s tasks.")
}

func sayFolded(turns int) string {
	return say("Folded: %s in which a task only yielded.", countTurns(turns))
}

func (c *cast) sayLeftOut(turns, lines, gauges int) (sentences []string) {
	var hidden []string
	if turns > 0 {
		hidden = append(hidden, countTurns(turns))
	}
	if lines > 0 {
		hidden = append(hidden, count(lines, "1 printed line", "%s printed lines"))
	}
	if gauges > 0 && c.goroutines {
		hidden = append(hidden, count(gauges, "the row of 1 lock or channel", "the rows of %s locks or channels"))
	} else if gauges > 0 {
		hidden = append(hidden, count(gauges, "1 queue or semaphore", "%s queues or semaphores"))
	}
	if hidden == nil {
		return nil
	}
	return []string{say("Left out: %s.", phrase.List(hidden))}
}

func sayEarlierRuns(loops int) string {
	return say("The trace holds the runs of %d loops. Only the last is drawn.", loops)
}

func sayTraceFull(events, turns int) string {
	return say("The trace was full after %s events; the last %s could only be counted.", phrase.Number(events), countTurns(turns))
}

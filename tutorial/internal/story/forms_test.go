package story_test

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

const (
	agent = `(\w+|a callback)`
	ended = `(finished|failed|ended as cancelled)`
)

var whyForms = []*form{
	says(`main starts: it was handed to the loop, and is first in the ready queue\.`, func(h *hearing, _ []string) bool { return h.first == 0 }),
	says(`(\w+) starts: (\w+) spawned it, and it is now first in the ready queue\.`, func(h *hearing, w []string) bool {
		return w[0] == h.me && h.entries[h.first].verb == "starts" && h.parent[h.me] == w[1]
	}),
	says(`(\w+) never starts: (.*)\.`, func(h *hearing, w []string) bool {
		return w[0] == h.me && !h.ran(h.me) && h.bearsOut(w[1], cancelForms)
	}),
	says(`(\w+) resumes(| with ErrCancelled| with an error): (.*)\.`, func(h *hearing, w []string) bool {
		// A Group keeps from the program what its own await returns.
		if silent := h.last < h.first && h.waited().goesOn(); !silent && h.waited().name != "its Group" {
			err := h.entries[h.first].err
			if h.entries[h.first].verb != "returns" || (err == nil) != (w[1] == "") || errors.Is(err, loop.ErrCancelled) != (w[1] == " with ErrCancelled") {
				return false
			}
		}
		return w[0] == h.me && (w[1] == " with ErrCancelled" && h.bearsOut(w[2], cancelForms) || h.bearsOut(w[2], wakeForms))
	}),
	says(`The loop calls .*: its timer has run out\.`, func(h *hearing, _ []string) bool {
		return h.me == "callbacks" && slices.Contains(h.before().timers, timer{"", "call", h.step.Start})
	}),
	says(`Nothing is ready, so the loop waits (\w+) for the next timer\.`, func(h *hearing, w []string) bool {
		return h.step.End-h.step.Start == duration(w[0]) && (h.first == len(h.entries) || h.entries[h.first].time >= h.step.End) &&
			slices.ContainsFunc(h.before().timers, func(t timer) bool { return t.due == h.step.End })
	}),
	says(`Deadlock: every task waits, and nothing is left to wake one\.`, func(h *hearing, _ []string) bool { return h.stuck(h.last) }),
	says(`(\w+) is ended by force, where it waits\.`, func(h *hearing, w []string) bool { return h.endOf(w[0]) < 0 }).rarely(),
}

var cancelForms = []*form{
	says(`it cancelled itself`, func(h *hearing, _ []string) bool { return h.count(h.began(h.me), h.first-1, h.me, "cancels", h.me) > 0 }),
	says(agent+` cancelled it`, func(h *hearing, w []string) bool { return h.count(h.began(h.me), h.first-1, w[0], "cancels", h.me) > 0 }),
	says(`its (WaitFor\(\w+\)) has run out`, func(h *hearing, w []string) bool { return h.timedOut(h.me, w[0]) }),
	says(`(\w+), which waited for it, was cancelled and passed that on`, func(h *hearing, w []string) bool {
		for at := h.began(h.me); at < h.first; at++ {
			if h.passesOn(at, w[0], h.me) {
				return h.before().waits[w[0]].since != h.entries[at].waits[w[0]].since || h.hadCauseToStop(w[0])
			}
		}
		return false
	}),
	says(`(\w+) has failed, so its own Group cancels it`, func(h *hearing, w []string) bool {
		return h.group[w[0]] == h.me && h.hasEnded(w[0], "failed")
	}),
	says(`the body of (\w+)'s Group has failed, so the Group cancels it`, func(h *hearing, w []string) bool {
		return h.group[h.me] == w[0] && h.leftGroup(w[0], false)
	}),
	says(`(\w+) has failed, so (\w+)'s Group cancels it`, func(h *hearing, w []string) bool {
		return h.group[h.me] == w[1] && h.group[w[0]] == w[1] && h.hasEnded(w[0], "failed")
	}),
	says(`(\w+)'s Group was cancelled, and passed that on`, func(h *hearing, w []string) bool {
		return h.group[h.me] == w[0] && (h.leftGroup(w[0], true) || h.hadCauseToStop(w[0]))
	}),
	says(`the main task is over, so the loop cancels what is left`, func(h *hearing, _ []string) bool {
		return h.before().outcomes["main"] != "" && !h.wasStuck()
	}),
	says(`the loop ends the deadlock by cancelling every task`, func(h *hearing, _ []string) bool { return h.wasStuck() }),
	says(`it was asked to stop`, func(h *hearing, _ []string) bool { return h.hadCauseToStop(h.me) }).rarely(),
}

// after makes the form of a wake that follows what somebody did.
func after(words, verb, object string) *form {
	return says(`it waited for (.*), and `+agent+` `+words, func(h *hearing, w []string) bool {
		if object == "" {
			return w[0] == h.waited().name && h.justDid(w[1], verb, w[0])
		}
		return w[0] == h.waited().name && h.justDid(w[1], verb, object)
	})
}

var wakeForms = []*form{
	says(`it had only yielded, and is first in the ready queue again`, func(h *hearing, _ []string) bool { return h.waited().name == "its next turn" }),
	says(`its (Sleep\((\w+)\)) has run out`, func(h *hearing, w []string) bool {
		return h.waited().name == w[0] && h.entries[h.waited().since].time+duration(w[1]) == h.step.Start
	}),
	says(`it waited for (\w+), which has `+ended, func(h *hearing, w []string) bool { return h.waited().name == w[0] && h.endedTheWait(w[0], w[1]) }),
	says(`it waited for (.*), and (\w+) has `+ended, func(h *hearing, w []string) bool { return h.waited().name == w[0] && h.endedTheWait(w[1], w[2]) }),
	says(`it waited for (.*), and (\w+) had ended already`, func(h *hearing, w []string) bool {
		return h.waited().name == w[0] && slices.Contains(h.waited().tasks, w[1]) &&
			(h.endOf(w[1]) < h.waited().since || h.waited().goesOn() && h.endOf(w[1]) < h.first)
	}),
	after(`released it`, "releases", ""),
	says(`it waited for (a permit.*), and (\w+) released one`, func(h *hearing, w []string) bool {
		return h.waited().name == w[0] && (h.justDid(w[1], "releases", w[0]) || h.handedOn(w[1]))
	}),
	after(`put one in`, "returns", "room in the Queue"),
	after(`took a value out`, "returns", "a value from the Queue"),
	after(`set it`, "sets", ""),
	after(`made the last call`, "marks", "the Queue").rarely(),
	says(`it waited for (.*), and (\w+) woke it`, func(h *hearing, w []string) bool { return h.waited().name == w[0] && h.handedOn(w[1]) }).rarely(),
	says(`it waited for ([^,]*|Gather\(.*\))`, func(h *hearing, w []string) bool { return h.waited().name == w[0] }).rarely(),
}

// handedOn reports whether a task has just left the line that the step's task stood in.
func (h *hearing) handedOn(task string) bool {
	return task != h.me && slices.ContainsFunc(h.entries[h.waited().since:h.first], func(e entry) bool {
		return e.who == task && e.verb == "returns" && e.object == h.waited().name && e.time == h.step.Start
	})
}

// times makes the form of a deed that is counted.
func times(pattern, verb, object string) *form {
	return says(pattern, func(h *hearing, w []string) bool {
		n, _ := strconv.Atoi(w[0])
		return h.count(h.first, h.last, h.me, verb, object) >= max(n, 1)
	})
}

func (h *hearing) endsAs(how string) bool {
	return h.hasEnded(h.me, how) && (h.endOf(h.me) == h.last || !h.ran(h.me))
}

var didForms = []*form{
	says(`It prints (.*)\.`, func(h *hearing, w []string) bool {
		for _, quoted := range strings.Split(w[0], "“")[1:] {
			text, _, _ := strings.Cut(quoted, "”")
			if n, err := strconv.Atoi(text); err != nil || n < h.first || n > h.last {
				return false
			}
		}
		return true
	}),
	says(`It spawns (.*)\.`, func(h *hearing, w []string) bool {
		return all(w[0], func(name string) bool { return h.parent[name] == h.me })
	}),
	says(`It wakes (.*)\.`, func(h *hearing, w []string) bool { return all(w[0], h.runsNext) }),
	says(`That wakes (.*)\.`, func(h *hearing, w []string) bool {
		return all(w[0], func(name string) bool {
			return h.runsNext(name) && slices.Contains(h.entries[h.last].waits[name].tasks, h.me)
		})
	}),
	says(`It cancels itself\.`, func(h *hearing, _ []string) bool {
		return h.does("cancels", h.me) || h.hadGroup(h.me) && h.count(0, h.last, h.me, "cancels", h.me) > 0
	}),
	says(`It cancels (.*)\.`, func(h *hearing, w []string) bool {
		return all(w[0], func(name string) bool { return h.does("cancels", name) })
	}),
	says(`The cancellation is passed on to (.*)\.`, func(h *hearing, w []string) bool {
		return all(w[0], func(name string) bool {
			for _, e := range h.entries[h.last:] {
				for waiter := range e.waits {
					if e.time == h.step.Start && slices.Contains(e.waits[waiter].tasks, name) {
						return true
					}
				}
			}
			return false
		})
	}),
	says(`The Group of (\w+) cancels (.*)\.`, func(h *hearing, w []string) bool {
		return (h.me == w[0] || h.group[h.me] == w[0] && h.endsAs("failed")) &&
			all(w[1], func(name string) bool { return name == w[0] || h.group[name] == w[0] })
	}),
	says(`It yields, to the back of the queue\.`, func(h *hearing, _ []string) bool { return h.entries[h.last].waits[h.me].name == "its next turn" }),
	says(`It waits for (.*)\.`, func(h *hearing, w []string) bool { return h.waitsFor(h.last, h.me, w[0]) }),
	says(`It finishes\.`, func(h *hearing, _ []string) bool { return h.endsAs("finished") }),
	says(`It ends as cancelled\.`, func(h *hearing, _ []string) bool { return h.endsAs("ended as cancelled") }),
	says(`It fails with “(.*)”\.`, func(h *hearing, w []string) bool {
		return h.endsAs("failed") && strings.ReplaceAll(h.entries[h.last].err.Error(), "\n", "; ") == w[0]
	}),
	says(`It takes (Lock #\d)\.`, func(h *hearing, w []string) bool { return h.does("returns", w[0]) }),
	says(`It releases (Lock #\d)\.`, func(h *hearing, w []string) bool { return h.does("releases", w[0]) }),
	times(`It takes (\w+) permits? of the Semaphore\.`, "returns", "a permit of the Semaphore"),
	says(`It releases \w+ permits? of the Semaphore\.`, func(h *hearing, _ []string) bool {
		const permit = "a permit of the Semaphore"
		return h.does("releases", permit) || h.waited().name == permit && h.entries[h.first].err != nil
	}),
	times(`It puts (\w+) values? in the Queue\.`, "returns", "room in the Queue"),
	times(`It takes (\w+) values? from the Queue\.`, "returns", "a value from the Queue"),
	times(`It marks (\w+) values? of the Queue as done\.`, "marks", "the Queue"),
	says(`It sets the Event\.`, func(h *hearing, _ []string) bool { return h.does("sets", "the Event") }),
	says(`It does more, which is left out here\.`, func(*hearing, []string) bool { return true }),
}

var sharedForms = []*form{
	says(`Lock #(\d): (?:free|held by (\w+))`, func(h *hearing, w []string) bool { return h.entries[h.last].holders[w[0][0]-'1'] == w[1] }),
	says(`Queue: holds (\d) of 2`, func(h *hearing, w []string) bool { return strconv.Itoa(h.entries[h.last].queued) == w[0] }),
	says(`Semaphore: (\d) permits? free`, func(h *hearing, w []string) bool { return h.permitsFree(int(w[0][0] - '0')) }),
	says(`Event: (not )?set`, func(h *hearing, w []string) bool { return h.entries[h.last].set == (w[0] == "") }),
}

var endingForms = []*form{
	says(`The run ends at (\w+)\.`, func(h *hearing, w []string) bool { return h.err == nil && duration(w[0]) >= h.entries[h.last].time }),
	says(`The run fails at (\w+) with “(.*)”\.`, func(h *hearing, w []string) bool {
		return h.err != nil && duration(w[0]) >= h.entries[h.last].time && strings.ReplaceAll(h.err.Error(), "\n", "; ") == w[1]
	}),
	says(`The run ends in a deadlock: (.*)\.`, func(h *hearing, w []string) bool {
		step := slices.IndexFunc(h.story.Steps, func(s story.Step) bool { return s.Kind == story.Stuck })
		waits, _ := whole(strings.Split(w[0], "; "))
		return step >= 0 && !slices.ContainsFunc(waits, func(told string) bool {
			task, wait, _ := strings.Cut(told, " waits for ")
			return !h.waitsFor(linesIn(h.story.Steps[step].Panels.Output)-1, task, wait)
		})
	}),
}

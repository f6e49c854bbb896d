// Package waiterhandoff checks the exercise waiter-hand-off.
package waiterhandoff

import (
	"slices"
	"strings"

	"github.com/loopbook/loopbook/tutorial/trial"
)

// A script says what each task yields, turn by turn, before it ends.
type script = map[string][]string

// Check wants a waiter queued again, at the back, when its own child ends.
func Check(tr *trial.Trial, run func(queue []string, resume func(task string) (yielded string))) {
	for _, test := range []struct {
		about, queue string
		yields       script
		want         string
	}{
		{"ping, which waits for nap", "ping", script{"ping": {"nap"}}, "ping nap ping"},
		{"ping, which waits for a nap that yields itself twice", "ping", script{"ping": {"nap"}, "nap": {"nap", "nap"}}, "ping nap nap nap ping"},
		{"host, which waits for cook, which waits for oven", "host", script{"host": {"cook"}, "cook": {"oven"}}, "host cook oven cook host"},
		{"ping and pong, which wait for a long and a short nap", "ping pong",
			script{"ping": {"long"}, "pong": {"short"}, "long": {"long"}}, "ping pong long short long pong ping"},
		{"ping and pong, which wait for a short and a long nap", "ping pong",
			script{"ping": {"short"}, "pong": {"long"}, "long": {"long"}}, "ping pong short long ping long pong"},
		{"cook, which waits for wash and then for chop, beside radio", "cook radio",
			script{"cook": {"wash", "chop"}, "radio": {"radio"}}, "cook radio wash radio cook chop cook"},
		{"cook, which waits for a slow oven, beside bell, which ends at once", "cook bell",
			script{"cook": {"oven", "cook"}, "oven": {"oven"}}, "cook bell oven oven cook cook"},
		{"host, who waits for cook, who waits for oven and then for tap, beside a radio that plays on", "host radio",
			script{"host": {"cook"}, "cook": {"oven", "tap"}, "oven": {"fan"}, "radio": slices.Repeat([]string{"radio"}, 8)},
			"host radio cook radio oven radio fan radio oven radio cook radio tap radio cook radio host radio"},
		{"ping, which waits for a nap that yields itself 1200 times", "ping",
			script{"ping": {"nap"}, "nap": slices.Repeat([]string{"nap"}, 1200)}, "ping " + strings.Repeat("nap ", 1201) + "ping"},
		{"an empty queue", "", nil, ""},
	} {
		tr.CaseOf(test.about)
		tr.Equal("the order of the turns", play(tr, run, strings.Fields(test.queue), test.yields), strings.Fields(test.want))
	}
}

// play returns the tasks that run resumes, in order. It fails at a turn that no order allows.
func play(tr *trial.Trial, run func([]string, func(string) string), queue []string, yields script) (turns []string) {
	taken, ended, waitsFor := map[string]int{}, map[string]bool{}, map[string]string{}
	run(queue, func(task string) string {
		switch child := waitsFor[task]; {
		case task == "":
			tr.Fail("After the turns %v, `resume` was called with the empty name, which is no task.", turns)
		case ended[task]:
			tr.Fail("After the turns %v, `%s` was resumed although it had ended.", turns, task)
		case child != "" && !ended[child]:
			tr.Fail("After the turns %v, `%s` was resumed before its child `%s` had ended.", turns, task, child)
		}
		turns = append(turns, task)
		if taken[task] == len(yields[task]) {
			ended[task] = true
			return ""
		}
		yielded := yields[task][taken[task]]
		taken[task]++
		if yielded != task {
			waitsFor[task] = yielded
		}
		return yielded
	})
	return turns
}

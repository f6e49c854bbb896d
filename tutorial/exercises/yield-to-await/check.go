// Package yieldtoawait checks the exercise yield-to-await.
package yieldtoawait

import (
	"fmt"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/trial"
)

// Check wants the original's three hits: a turn for the others after the first,
// and the rest after the second.
func Check(tr *trial.Trial, drum func(t *loop.Task, hit func(), rest time.Duration) error) {
	drummer := func(d *trial.Diary, rest time.Duration) loop.Coro {
		return loop.Named("drummer", func(t *loop.Task) error {
			return drum(t, func() { d.Note("hit at %v", t.Loop().Now()) }, rest)
		})
	}
	// The first is short, because an answer may sleep through it in real time.
	for _, rest := range []time.Duration{25 * time.Millisecond, time.Minute + time.Microsecond} {
		tr.Case("a rest of %v on the loop's clock, beside a task that claps at its first turn", rest)
		d := tr.NewDiary()
		run := tr.Run(loop.Gather(drummer(d, rest), func(*loop.Task) error { d.Note("clap"); return nil }))
		tr.Equal("what was heard", d.Entries(), []string{"hit at 0s", "clap", "hit at 0s", fmt.Sprint("hit at ", rest)})
		tr.Equal("when `drum` returned", run.Elapsed, rest)
		tr.Equal("the error", run.Err, nil)
	}

	// The original has no errors, so a literal translation is right.
	for pause, about := range []string{"a drummer who is cancelled during the first pause", "a drummer who is cancelled during the rest"} {
		tr.CaseOf(about)
		hits := 0
		run := tr.Run(func(t *loop.Task) error {
			return drum(t, func() {
				if hits++; hits == pause+1 {
					t.Loop().CallSoon(func() { t.Cancel() })
				}
			}, time.Minute)
		})
		if run.Err == nil {
			tr.Remark("Unlike a yield, an await can return an error, and your drummer does not pass it on. Notebook 04 shows why that matters.")
		} else if hits > pause+1 {
			tr.Remark("Your drummer hits again after an await has returned an error. It is better to return that error at once.")
		}
	}
}

package trial

import (
	"fmt"
	"time"
)

// Calls keeps count of the slow calls that an answer is to make once each, in
// one run of [Trial.Explore].
type Calls struct {
	tr            *Trial
	name          string
	begun, ended  []bool
	busy, busiest int
	longest       time.Duration
}

// NewCalls expects n calls. name is a format that names one by its number from 0, such as "jobs[%d]".
func (tr *Trial) NewCalls(name string, n int) *Calls {
	return &Calls{tr: tr, name: name, begun: make([]bool, n), ended: make([]bool, n)}
}

// Make is call i, which takes so long.
func (c *Calls) Make(i int, length time.Duration) {
	if c.begun[i] {
		c.tr.Fail("`%s` was called twice.", fmt.Sprintf(c.name, i))
	}
	c.begun[i], c.busy = true, c.busy+1
	c.busiest, c.longest = max(c.busiest, c.busy), max(c.longest, length)
	c.tr.Sleep(length)
	c.ended[i], c.busy = true, c.busy-1
}

// Busiest returns the most calls that have been going on at one time.
func (c *Calls) Busiest() int { return c.busiest }

// WantAll fails the check unless every call has ended. It is for when the answer has just returned.
func (c *Calls) WantAll() {
	for i := range c.ended {
		if name := fmt.Sprintf(c.name, i); !c.begun[i] {
			c.tr.Fail("Your answer returned before `%s` had been called.", name)
		} else if !c.ended[i] {
			c.tr.Fail("Your answer returned before `%s` had ended.", name)
		}
	}
}

// WantAllAtOnce is WantAll, and also fails if the run has taken longer than its longest call.
func (c *Calls) WantAllAtOnce() {
	c.WantAll()
	c.tr.Suspect(len(c.ended) > 1 && c.busiest == 1 && c.longest > 0, "Each call begins only when the one before it has ended.")
	c.tr.Equal("how long it took", c.tr.Elapsed(), c.longest)
}

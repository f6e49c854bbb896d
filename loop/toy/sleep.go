package toy

import (
	"fmt"
	"time"
)

// Sleep returns a task that ends once d has passed, counted from now, and so
// wakes its waiter. Until then it looks at the clock and yields itself, over
// and over.
func Sleep(waiter *Task, d time.Duration) *Task {
	began := time.Now()
	t := NewTask(fmt.Sprintf("Sleep(%v)", d), waiter, func(self *Task, yield func(*Task) bool) {
		for time.Since(began) < d {
			yield(self)
		}
	})
	t.polls = true
	return t
}

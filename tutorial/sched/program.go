package sched

// A report ends in a line to paste, which must name the function even if that has no name.

import (
	"fmt"
	"regexp"
	"sync"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
)

var nameless struct {
	sync.Mutex
	programs []func()
}

// Program returns a function that was explored or played, by the number that its
// report gave it because it had no name. Numbers last until the kernel restarts.
func Program(number int) func() {
	nameless.Lock()
	defer nameless.Unlock()
	if number < 1 || number > len(nameless.programs) {
		panic(phrase.Sprintf("sched: there is no Program(%d): run the cell that gave you this line again", number))
	}
	return nameless.programs[number-1]
}

// A call on a line that is not indented can name only what every cell can.
var topLevelCall = regexp.MustCompile(`^(?:[\pL\w]+ :?= |[\pL\w.]+\()?sched\.\w+\(([\pL\w]+)[,)]`)

// spell returns what tells how another cell can name main.
func spell(main func()) func() string {
	name := host.FuncName(main)
	if call := topLevelCall.FindStringSubmatch(host.Caller().Source); name == "main" || call != nil && call[1] == name {
		return func() string { return name }
	}
	return sync.OnceValue(func() string {
		nameless.Lock()
		defer nameless.Unlock()
		nameless.programs = append(nameless.programs, main)
		return fmt.Sprintf("sched.Program(%d)", len(nameless.programs))
	})
}

// Package explore runs a program under many schedules, and shows every order
// that its output could have had.
//
// An event loop makes no random choices. All that varies from run to run is how
// long its I/O takes. So a program marks its I/O with [IO], and [Run] tries the
// latencies, on the virtual clock:
//
//	func bank(t *loop.Task) error {
//		balance := 0
//		deposit := func(t *loop.Task) error {
//			seen := balance
//			err := t.Await(explore.IO("write"))
//			balance = seen + 10
//			return err
//		}
//		if err := t.Await(loop.Gather(deposit, deposit)); err != nil {
//			return err
//		}
//		if balance != 20 {
//			return phrase.Errorf("the balance is %d, not 20", balance)
//		}
//		return nil
//	}
//
//	report := explore.Run(bank)
//	tutorial.Show(bank, report.Replay())
//
// The program's assertion is the error that it returns. It runs many times, so
// it must make its state afresh each time, as bank does with its balance.
// Goroutines, real time and the like are not varied: see [Report.Uncontrolled].
package explore

import (
	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/stdout"
	"github.com/loopbook/loopbook/loop"
)

const defaultSchedules = 1000

// An Option configures [Run].
type Option func(*explorer)

// Schedules sets how many schedules may be tried. The default is 1,000.
func Schedules(n int) Option {
	if n < 1 {
		panic(phrase.Sprintf("explore: Schedules needs at least 1, and got %d", n))
	}
	return func(x *explorer) { x.budget = n }
}

// Seed chooses another sample of schedules. The same seed gives the same report.
func Seed(seed int) Option {
	return func(x *explorer) { x.report.seed = seed }
}

// Run runs program under every schedule if there are few enough, and otherwise
// under a sample of them. What the program prints goes to the report, and not to
// the screen. Outside a notebook Run replaces os.Stdout for that, so only one
// may be in progress at a time.
func Run(program loop.Coro, opts ...Option) *Report {
	if program == nil {
		panic(phrase.Sprintf("explore: Run needs a coroutine, and got nil"))
	}
	x := &explorer{program: program, budget: defaultSchedules, report: &Report{seed: 1, program: program, name: host.FuncName(program)}, seen: map[string]int{}}
	for _, opt := range opts {
		opt(x)
	}
	var err error
	if x.tap, err = stdout.Open(&x.output, true); err != nil {
		panic("explore: " + err.Error())
	}
	defer x.tap.Close()

	x.explore()
	return x.report
}

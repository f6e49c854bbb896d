package explore

import (
	"math/rand/v2"
	"slices"
	"time"
)

// maxScales bounds the lengths of the program's own timers that sampling aims at.
const maxScales = 16

func (x *explorer) noteTimers(lengths []time.Duration) {
	for _, length := range lengths {
		if length = min(length, longest); len(x.timers) < maxScales && !slices.Contains(x.timers, length) {
			x.timers = append(x.timers, length)
		}
	}
}

// sample spends what is left of the budget on random latencies. No one
// distribution finds every bug, so each run has a character of its own: a narrow
// spread makes calls finish together, a wide one shuffles them, and a straggler
// outlasts whole chains of other calls, or one of the program's own timers.
func (x *explorer) sample() {
	random := rand.New(rand.NewPCG(uint64(x.report.seed), 0))
	spreads := []int{2, 4, 10, 50}
	for x.report.Schedules < x.budget && !x.endless {
		spread := spreads[random.IntN(len(spreads))]
		stragglers := random.IntN(3) // in eight calls
		slow := time.Duration(4*spread) * usual
		if len(x.timers) > 0 && random.IntN(4) > 0 {
			slow, stragglers = x.timers[random.IntN(len(x.timers))], 1<<random.IntN(4)
		}
		x.count(x.try(func(int) time.Duration {
			if random.IntN(8) < stragglers {
				return max(1, slow*time.Duration(1+random.IntN(8))/4)
			}
			return time.Duration(1+random.IntN(spread)) * usual
		}))
	}
}

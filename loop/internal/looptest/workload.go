package looptest

import (
	"fmt"
	"math"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/internal/cputime"
)

// A Workload gathers Tasks tasks, each of which sleeps Sleeps times for Length.
type Workload struct {
	Name          string
	Tasks, Sleeps int
	Length        time.Duration
}

// Compare times run on each workload, and then asyncio and uvloop on the same, if
// the python3 on PATH has them. It reports how many times as fast as each of them
// run is, by the CPU time of the best run on either side.
func Compare(b *testing.B, run func(*testing.B, Workload)) {
	const runs = 5
	for _, w := range []Workload{
		{"switches", 1000, 500, 0},
		{"timers", 1000, 100, time.Nanosecond},
		{"gather", 100_000, 0, 0},
		{"gather-and-switch", 100_000, 1, 0},
	} {
		b.Run(w.Name, func(b *testing.B) {
			best := time.Duration(math.MaxInt64)
			for b.Loop() {
				for range runs {
					began := cputime.Used()
					run(b, w)
					best = min(best, cputime.Used()-began)
				}
			}
			b.ReportMetric(float64(best), "ns/op")
			for _, peer := range []string{"asyncio", "uvloop"} {
				if seconds, err := timePeer(peer, w, runs); err != nil {
					b.Logf("no ratio to %s (make bench installs it): %v", peer, err)
				} else {
					b.ReportMetric(seconds/best.Seconds(), "x-"+peer)
				}
			}
		})
	}
}

func timePeer(peer string, w Workload, runs int) (seconds float64, err error) {
	numbers := strings.Fields(fmt.Sprint(w.Tasks, w.Sleeps, w.Length.Nanoseconds(), runs))
	out, err := exec.Command("python3", append([]string{inModule("loop/internal/looptest/peer.py"), peer}, numbers...)...).Output()
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
}

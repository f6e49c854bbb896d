package loop_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/loopbook/loopbook/loop"
)

// mixedWaits runs tasks that sleep, block and are called in on, under timeouts,
// and returns when each wait ended and how. No timeout ties with what it limits.
func mixedWaits(seed uint64, opts ...loop.Option) (log []string) {
	rng := rand.New(rand.NewPCG(seed, 0))
	length := func() time.Duration { return time.Duration(1+rng.IntN(4<<rng.IntN(16))) * time.Millisecond }
	kinds := []func(d time.Duration) loop.Coro{
		loop.Sleep,
		func(d time.Duration) loop.Coro {
			return loop.Blocking(func(context.Context) error { time.Sleep(d); return nil })
		},
		func(d time.Duration) loop.Coro {
			return func(t *loop.Task) error {
				p, release := new(loop.Promise), t.Loop().Hold()
				time.AfterFunc(d, func() { p.Resolve(nil); release() })
				return t.Await(p.Wait)
			}
		},
	}
	var tasks []loop.Coro
	for task := range 3 {
		waits := []loop.Coro{kinds[rng.IntN(3)](length()), kinds[rng.IntN(3)](length()), kinds[rng.IntN(3)](length())}
		tasks = append(tasks, loop.WaitFor(length()+time.Millisecond/2, func(t *loop.Task) error {
			for _, wait := range waits {
				err := t.Await(wait)
				if log = append(log, fmt.Sprint(t.Loop().Now(), " ", task, " ", err)); err != nil {
					return err
				}
			}
			return nil
		}))
	}
	_ = loop.Run(loop.GatherAll(new([]error), tasks...), append(opts, loop.OnWarning(func(string, error) {}))...)
	slices.Sort(log)
	return log
}

func TestTheVirtualClockGivesTheRealClocksAnswer(t *testing.T) {
	for seed := range uint64(300) {
		synctest.Test(t, func(t *testing.T) {
			real, virtual := mixedWaits(seed), mixedWaits(seed, loop.VirtualClock())
			if !slices.Equal(real, virtual) {
				t.Errorf("seed %d:\n   real %q\nvirtual %q", seed, real, virtual)
			}
			time.Sleep(time.Hour) // for the goroutines that a timeout left behind
		})
	}
}

func TestTheVirtualClockJumpsOnceTheWorkIsOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		work := loop.Blocking(func(context.Context) error { time.Sleep(time.Second); return nil })
		if _, err := explained(t, loop.Gather(work, loop.Sleep(time.Hour))); err != nil || time.Since(began) != time.Second {
			t.Errorf("got %v after %v", err, time.Since(began))
		}
	})
}

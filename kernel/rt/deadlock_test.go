package rt

import (
	"context"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"
)

// A link of a chain passes a wake-up on, by means that rt mostly cannot see.
var links = []func(delay time.Duration) (wait, wake func()){
	func(time.Duration) (wait, wake func()) {
		c := make(chan struct{})
		return func() { receive(c) }, func() { close(c) }
	},
	func(time.Duration) (wait, wake func()) {
		r, w := io.Pipe()
		return func() { _, _ = io.ReadAll(r) }, func() { _ = w.Close() }
	},
	func(delay time.Duration) (wait, wake func()) {
		timer := time.NewTimer(time.Hour)
		timer.Stop()
		return func() { <-timer.C }, func() { timer.Reset(delay) }
	},
	func(delay time.Duration) (wait, wake func()) {
		ctx, cancel := context.WithCancel(context.Background())
		return func() { <-ctx.Done() }, func() { time.AfterFunc(delay, cancel) }
	},
	func(delay time.Duration) (wait, wake func()) {
		c := make(chan struct{})
		return func() { <-c }, func() {
			time.Sleep(delay)
			close(c)
		}
	},
	func(delay time.Duration) (wait, wake func()) {
		c := make(chan struct{})
		return func() { <-c }, func() {
			for began := time.Now(); time.Since(began) < delay; {
				<-time.After(50 * time.Microsecond)
			}
			close(c)
		}
	},
}

// A chain is stuck if, and only if, one of its goroutines forgets to wake the next.
func TestRandomChainsDeadlockOnlyIfBroken(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		const length, delay = 2, 2 * looksToConfirm * lookInterval
		broken := random.IntN(2 * length)
		forgotten := make(chan func(), 1)
		ending := NewScope().Run(func() {
			previous := func() {}
			for i := range length {
				wait, wake := links[random.IntN(len(links))](delay)
				if i == broken {
					forgotten <- wake
					wake = func() {}
				}
				before := previous
				Go(func() {
					before()
					wake()
				})
				previous = wait
			}
			previous()
		})
		if reported := ending != nil && ending.Message == deadlockMessage; reported != (broken < length) {
			t.Errorf("seed %d: link %d of %d is broken, and the cell ended with %+v", seed, broken, length, ending)
		}
		if broken < length {
			(<-forgotten)()
		}
	}
}

func TestStillWaitingSaysWhatIsAlive(t *testing.T) {
	defer func(usual time.Duration) { patience = usual }(patience)
	patience = 50 * time.Millisecond
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	before := len(screen.String())
	mustReturn(t, func() { sleep(4 * patience) })
	if said := screen.String()[before:]; said != "" {
		t.Errorf("a sleep was told %q", said)
	}
	go func() {
		yieldUntil(func() bool { return len(screen.String()) > before })
		_ = w.Close()
	}()
	defer time.AfterFunc(time.Hour, func() {}).Stop()
	mustReturn(t, func() { _, _ = io.ReadAll(r) })
	for _, want := range []string{"still waiting", "the cell's own call", "a timer or a deadline, due in"} {
		if said := screen.String()[before:]; !strings.Contains(said, want) {
			t.Errorf("%q lacks %q", said, want)
		}
	}
}

// Package cutitshort checks the exercise cut-it-short.
package cutitshort

import (
	"context"
	"time"

	"github.com/loopbook/loopbook/tutorial/trial"
)

// Check wants a sleep of d that ends when its context does, with that context's error.
func Check(tr *trial.Trial, nap func(ctx context.Context, d time.Duration) error) {
	// At an odd moment, so that an answer which only looks now and then is late.
	const d, early = 5 * time.Second, 1234567 * time.Microsecond
	want := func(ctx context.Context, d time.Duration, err error, after time.Duration) {
		got := nap(ctx, d)
		tr.Suspect(after < d && tr.Elapsed() == d, "Once the sleep has begun, the end of the context does not cut it short.")
		tr.Equal("when `nap` returned", tr.Elapsed(), after)
		tr.Equal("the error", got, err)
	}

	tr.Case("a nap of %v, with a context that never ends", d)
	tr.Explore(func() { want(context.Background(), d, nil, d) })

	for _, c := range []struct {
		d, timeout time.Duration
		err        error
	}{{d, early, context.DeadlineExceeded}, {early, d, nil}, {d, 0, context.DeadlineExceeded}} {
		tr.Case("a nap of %v, with a context that times out after %v", c.d, c.timeout)
		tr.Explore(func() {
			ctx, cancel := tr.WithTimeout(c.timeout)
			want(ctx, c.d, c.err, min(c.d, c.timeout))
			cancel()
		})
	}

	tr.Case("a nap of %v, with a context that is cancelled after %v", d, early)
	tr.Explore(func() {
		ctx, cancel := tr.WithTimeout(time.Hour)
		tr.Together("caller",
			func() { want(ctx, d, context.Canceled, early) },
			func() { tr.Sleep(early); cancel() })
	})
}

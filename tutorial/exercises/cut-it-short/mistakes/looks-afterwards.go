//go:build ignore

// Feedback: Likely cause: Once the sleep has begun

package main

import (
	"context"
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func nap(ctx context.Context, d time.Duration) error {
	time.Sleep(d)
	return ctx.Err()
}

func main() {
	tutorial.Check("cut-it-short", nap)
}

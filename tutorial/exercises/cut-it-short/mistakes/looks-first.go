//go:build ignore

// Feedback: Likely cause: Once the sleep has begun

package main

import (
	"context"
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func nap(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	default:
		time.Sleep(d)
		return nil
	}
}

func main() {
	tutorial.Check("cut-it-short", nap)
}

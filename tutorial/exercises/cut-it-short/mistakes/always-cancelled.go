//go:build ignore

// Feedback: Look at the error

package main

import (
	"context"
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func nap(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Canceled
	}
}

func main() {
	tutorial.Check("cut-it-short", nap)
}

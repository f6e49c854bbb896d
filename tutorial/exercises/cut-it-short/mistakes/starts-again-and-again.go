//go:build ignore

// Feedback: Look at when `nap` returned

package main

import (
	"context"
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func nap(ctx context.Context, d time.Duration) error {
	for {
		select {
		case <-time.After(d):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		default:
		}
	}
}

func main() {
	tutorial.Check("cut-it-short", nap)
}

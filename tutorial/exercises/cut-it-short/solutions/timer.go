//go:build ignore

package main

import (
	"context"
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func nap(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	select {
	case <-ctx.Done():
	case <-timer.C:
	}
	return ctx.Err()
}

func main() {
	tutorial.Check("cut-it-short", nap)
}

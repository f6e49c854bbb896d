//go:build ignore

// Feedback: leak

package main

import (
	"context"
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func nap(ctx context.Context, d time.Duration) error {
	rested := make(chan bool)
	go func() {
		time.Sleep(d)
		rested <- true
	}()
	select {
	case <-rested:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func main() {
	tutorial.Check("cut-it-short", nap)
}

//go:build ignore

package main

import (
	"context"
	"fmt"
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func nap(ctx context.Context, d time.Duration) error {
	rested := make(chan bool)
	go func() {
		time.Sleep(d)
		close(rested)
	}()
	select {
	case <-rested:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("woken early: %w", ctx.Err())
	}
}

func main() {
	tutorial.Check("cut-it-short", nap)
}

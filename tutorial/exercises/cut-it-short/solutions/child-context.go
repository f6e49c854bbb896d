//go:build ignore

package main

import (
	"context"
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func nap(ctx context.Context, d time.Duration) error {
	shorter, cancel := context.WithTimeout(ctx, d)
	defer cancel()
	<-shorter.Done()
	return ctx.Err()
}

func main() {
	tutorial.Check("cut-it-short", nap)
}

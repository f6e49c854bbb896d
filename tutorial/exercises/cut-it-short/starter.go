//go:build ignore

package main

import (
	"context"
	"time"

	"github.com/loopbook/loopbook/tutorial"
)

func nap(ctx context.Context, d time.Duration) error {
	tutorial.ToDo()
	time.Sleep(d)
	return nil
}

func main() {
	tutorial.Check("cut-it-short", nap)
}

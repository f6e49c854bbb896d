//go:build ignore

// Feedback: Printed during the check

package main

import (
	"fmt"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial"
)

func drum(t *loop.Task, hit func(), rest time.Duration) error {
	fmt.Println("hit at 0s")
	return nil
}

func main() {
	tutorial.Check("yield-to-await", drum)
}

package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestALogHearsOfTheStatusNowAndThen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		line := Start(&log, "solving")
		time.Sleep(15 * time.Second)
		line.Set("linking\x1b[2J")
		line.Println("one\ndone")
		time.Sleep(10 * time.Second)
		line.Stop()
		time.Sleep(time.Minute)
		if got, want := log.String(), "  10s  solving\none done\n  20s  linking [2J\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

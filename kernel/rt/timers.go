package rt

import (
	"context"
	"time"
)

func sleep(d time.Duration) {
	t := currentThread()
	if g := t.scheduled(); g != nil {
		g.Sleep(d)
		return
	}
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		t.exitIfStopped()
	case <-t.stopped():
		t.exit()
	}
}

func afterFunc(d time.Duration, f func()) *time.Timer {
	return time.AfterFunc(d, callback("a timer's callback", f))
}

func afterContext(ctx context.Context, f func()) (stop func() bool) {
	return context.AfterFunc(ctx, callback("a context's callback", f))
}

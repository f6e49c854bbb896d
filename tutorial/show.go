package tutorial

import (
	"slices"
	"time"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/stdout"
	"github.com/loopbook/loopbook/internal/trace"
	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/tutorial/display"
	"github.com/loopbook/loopbook/tutorial/internal/page"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

//go:generate go run ./internal/sample ../docs/timeline.svg

// Show is loop.Run with a picture: a timeline of who ran when, and a stepper
// that says why. On the real clock the picture grows while the program runs. A
// run that fails, deadlocks or is stopped is drawn too.
//
// Outside a notebook the picture is printed as text.
func Show(main loop.Coro, opts ...loop.Option) error {
	if main == nil {
		panic(phrase.Sprintf("tutorial: Show needs a coroutine, and got nil"))
	}
	recording := new(loop.Trace)
	opts = slices.Clip(opts)
	var live *liveView
	if host.Present() {
		opts = append(opts, func(l *loop.EventLoop) {
			if !l.Virtual() {
				live = startLiveView(recording, l.Now)
			}
		})
	}
	// Deferred, because Stop ends this goroutine.
	defer func() {
		if live == nil {
			Draw(recording)
		} else {
			live.end()
		}
	}()
	if !host.Present() {
		tap, err := stdout.Open(trace.Late(recording), false)
		if err != nil {
			return err
		}
		defer tap.Close()
		opts = append(opts, loop.Observe(func(loop.TraceEvent) { tap.Flush() }))
	}
	return loop.Run(main, append(opts, loop.Record(recording))...)
}

// Draw shows runs that were recorded by loop.Record, or by a toy loop's Trace.
// Several stand side by side, with their first difference marked.
func Draw(traces ...*loop.Trace) {
	if len(traces) == 0 || slices.Contains(traces, nil) {
		panic(phrase.Sprintf("tutorial: Draw needs one or more traces: make one with new(loop.Trace), and run a program with the option loop.Record(trace)"))
	}
	if slices.Contains(traces, passedOver) {
		display.Text(phrase.Text("A Python run is left out, because there was no Python to run its cell."))
		if traces = slices.DeleteFunc(slices.Clone(traces), func(t *loop.Trace) bool { return t == passedOver }); len(traces) == 0 {
			return
		}
	}
	first, second := page.Outputs(story.Tell(traces...)...)
	display.Show(first)
	display.Show(second)
}

// A liveView redraws a run in progress. It has a goroutine of its own, so it
// goes on while a task blocks the loop, and takes no time from the tasks.
type liveView struct {
	recording     *loop.Trace
	first, second *display.Handle // the places of the picture's two outputs
	stop, stopped chan struct{}
}

// startLiveView is known by its name to the kernel, which does not count its goroutine when it looks for a deadlock.
func startLiveView(recording *loop.Trace, now func() time.Duration) *liveView {
	v := &liveView{recording, display.Text(""), display.Text(""), make(chan struct{}), make(chan struct{})}
	stopPressed := host.Stop.Stopped()
	go func() {
		defer close(v.stopped)
		const quickest, slowest = 200 * time.Millisecond, 2 * time.Second
		for pause := quickest; ; {
			select {
			case <-v.stop:
				return
			case <-stopPressed: // end may never be called, if a task is stuck in a library
				return
			case <-time.After(pause):
			}
			began := time.Now()
			if s := story.SoFar(recording, now()); len(s.Steps) > 0 { // a busy machine may not have begun the run
				v.second.Show(page.Growing(s))
			}
			// An old run changes little, and a large one is slow to draw.
			pause = max(quickest, min(now()/30, slowest), 10*time.Since(began))
		}
	}()
	return v
}

// end stops the redrawing, and puts the whole picture in its place.
func (v *liveView) end() {
	close(v.stop)
	<-v.stopped
	first, second := page.Outputs(story.Tell(v.recording)...)
	v.first.Show(first)
	v.second.Show(second)
}

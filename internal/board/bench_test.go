package board

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/loopbook/loopbook/internal/board/join"
	"github.com/loopbook/loopbook/internal/board/report"
)

// BenchmarkVerdictToPage has 300 learners, each with a journal and a sender as in a kernel,
// give a verdict at the same moment. It times each from the journal to the page's stream.
// One learner alone is the peer.
func BenchmarkVerdictToPage(b *testing.B) {
	for _, test := range []struct {
		name, query string
		learners    int
	}{{"1", "", 1}, {"300", "", 300}, {"300-all-notebooks", "&all", 300}} {
		b.Run(test.name, func(b *testing.B) {
			journals, frames := startRoom(b, test.learners, test.query)
			var times []time.Duration
			round := func(status string) {
				began := time.Now()
				for _, j := range journals {
					must(b, j.Record(report.Event{Exercise: timers, Status: status}))
				}
				for arrived := 0; arrived < len(journals); {
					if !frames.Scan() {
						b.Fatalf("%d verdicts arrived: %v", arrived, frames.Err())
					}
					_, summary, found := strings.Cut(frames.Text(), `<p class="summary">`)
					var passed, of, failing int
					if _, err := fmt.Sscanf(summary, "%d of %d passed, %d failing", &passed, &of, &failing); found && err == nil {
						for ; arrived < map[string]int{report.Passed: passed, report.Failed: failing}[status]; arrived++ {
							times = append(times, time.Since(began))
						}
					}
				}
			}
			round(report.Failed)
			times = nil
			for b.Loop() {
				round(report.Passed)
				round(report.Failed)
			}
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2].Milliseconds()), "median-ms")
			b.ReportMetric(float64(times[len(times)-1].Milliseconds()), "slowest-ms")
		})
	}
}

// startRoom returns the journals of learners who have passed the whole course, and the named page's stream.
func startRoom(b *testing.B, learners int, query string) (journals []join.Journal, frames *bufio.Scanner) {
	dir := b.TempDir()
	board, err := Open(filepath.Join(dir, "board.json"))
	must(b, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(b, err)
	board.URL, board.room.Chosen = URLsOf(listener)[0], timers.ID
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	var running sync.WaitGroup
	b.Cleanup(func() { cancel(); running.Wait(); must(b, board.Close()) })
	warn := func(err error) { b.Error(err) }
	running.Go(func() { _ = board.Serve(ctx, listener, warn) })
	for i := range learners {
		m, err := join.New(board.RoomURL(), fmt.Sprint("Learner ", i), dir)
		must(b, err)
		for _, e := range board.room.course {
			must(b, m.Journal.Record(report.Event{Exercise: e, Status: report.Passed}))
		}
		journals = append(journals, m.Journal)
		running.Go(func() { m.Run(ctx, warn) })
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, board.RoomURL()+"/live?token="+board.room.Token+query, nil)
	must(b, err)
	response, err := http.DefaultClient.Do(request)
	must(b, err)
	b.Cleanup(func() { _ = response.Body.Close() })
	return journals, bufio.NewScanner(response.Body)
}

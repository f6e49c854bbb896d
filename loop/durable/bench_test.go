package durable

import (
	"database/sql"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
)

// bareCommits returns a function that commits n small rows, one at a time, as
// durably as a Store does.
func bareCommits(b *testing.B) func(n int) {
	db, err := sql.Open("sqlite", dataSource(tempFile(b)))
	must(b, err)
	b.Cleanup(func() { must(b, db.Close()) })
	_, err = db.Exec(`PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 1000; CREATE TABLE results (id INTEGER PRIMARY KEY, name TEXT, result TEXT)`)
	must(b, err)
	insert, err := db.Prepare(`INSERT INTO results (name, result) VALUES (?, ?)`)
	must(b, err)
	return func(n int) {
		for range n {
			_, err := insert.Exec("step", "42")
			must(b, err)
		}
	}
}

// The two sides take turns, so that a change in the disk's mood hits both.
func BenchmarkSteps(b *testing.B) {
	const round = 1000
	for _, shape := range []struct {
		name    string
		combine func(...loop.Coro) loop.Coro
	}{{"sequence", sequence}, {"gather", loop.Gather}} {
		b.Run(shape.name, func(b *testing.B) {
			store, commit := openStore(b, tempFile(b)), bareCommits(b)
			body := shape.combine(slices.Repeat([]loop.Coro{discard("step", 42)}, round)...)
			var ours, bare time.Duration
			rounds := 0
			for ; b.Loop(); rounds++ {
				began := time.Now()
				must(b, loop.Run(store.Workflow(fmt.Sprint(rounds), body)))
				middle := time.Now()
				commit(round)
				ours, bare = ours+middle.Sub(began), bare+time.Since(middle)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(rounds*round)/ours.Seconds(), "steps/s")
			b.ReportMetric(float64(rounds*round)/bare.Seconds(), "bare-commits/s")
			b.ReportMetric(bare.Seconds()/ours.Seconds(), "ratio")
		})
	}
}

func BenchmarkReplay(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			store := openStore(b, tempFile(b))
			_, err := store.db.sql.Exec(`PRAGMA synchronous = OFF`) // only the replay is timed
			must(b, err)
			workflow := store.Workflow("w", sequence(slices.Repeat([]loop.Coro{discard("step", 42)}, n)...))
			must(b, loop.Run(workflow))
			for b.Loop() {
				must(b, loop.Run(workflow))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/step")
		})
	}
}

package durable_test

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable"
)

// Commit 20a19c1 wrote testdata/killed, and what its workflows saw, by running
// this file with -write-killed. The process exited with the store open, so the
// checkpoints are in the -wal file.
const killed = "testdata/killed"

var writeKilled = flag.Bool("write-killed", false, "write "+killed+", and exit")

type refusal struct{ Code int }

func (r *refusal) Error() string { return fmt.Sprint("refused ", r.Code) }

type private struct{ code int }

func (p private) Error() string { return fmt.Sprint("private ", p.code) }

type stamped struct {
	time.Time
	note string
}

func returning[T any](value T, err error) loop.Async[T] {
	return func(*loop.Task) (T, error) { return value, err }
}

// observant tells w all that it can see of its steps, and then awaits last.
func observant(w io.Writer, last loop.Coro) loop.Coro {
	noUser, noFile := errors.New("not found"), errors.New("not found")
	return func(t *loop.Task) error {
		missing := &fs.PathError{Op: "open", Path: "x", Err: fs.ErrNotExist}
		for _, failure := range []error{io.EOF, noUser, loop.ErrTimeout, private{7}, missing, fmt.Errorf("a: %w", errors.Join(noUser, &refusal{51}))} {
			_, err := loop.Await(t, durable.Step("fail", returning(0, failure)))
			refused, _ := errors.AsType[*refusal](err)
			_, _ = fmt.Fprintln(w, err == failure, errors.Is(err, io.EOF), errors.Is(err, noUser), errors.Is(err, noFile),
				errors.Is(err, fs.ErrNotExist), errors.As(err, new(private)), errors.Unwrap(err), refused, err)
		}
		when := time.Unix(1e9, 0).In(time.FixedZone("NPT", 5*3600+45*60))
		paid, _ := loop.Await(t, durable.Step("paid", returning(stamped{when, "lost"}, nil)))
		tenth, _ := loop.Await(t, durable.Step("tenth", returning(big.NewFloat(0.1), nil)))
		late := t.Await(loop.WaitFor(time.Second, durable.Do("slow", loop.Sleep(time.Minute))))
		_, _ = fmt.Fprintln(w, paid.Time, paid.note, tenth, late)
		return t.Await(loop.Gather(durable.Sleep(time.Hour), durable.Do("last", last)))
	}
}

func writeKilledStore(t *testing.T) {
	store, err := durable.Open(filepath.Join(killed, "store.db"))
	seen, createErr := os.Create(filepath.Join(killed, "seen.txt"))
	if err := errors.Join(err, createErr); err != nil {
		t.Fatal(err)
	}
	_ = loop.Run(store.Workflow("done", observant(io.Discard, loop.Sleep(0))), loop.VirtualClock())
	_ = loop.Run(store.Workflow("failed", observant(io.Discard, loop.Into(new(int), returning(0, &refusal{5})))), loop.VirtualClock())
	_ = loop.Run(store.Workflow("half", observant(seen, func(t *loop.Task) error {
		_ = t.Await(loop.Sleep(time.Minute))
		os.Exit(3)
		return nil
	})), loop.VirtualClock())
}

func TestAStoreThatTheReleaseLeftOpenResumes(t *testing.T) {
	if *writeKilled {
		writeKilledStore(t)
	}
	folder := t.TempDir()
	seenThen, err := os.ReadFile(filepath.Join(killed, "seen.txt"))
	if err := errors.Join(err, os.CopyFS(folder, os.DirFS(killed))); err != nil {
		t.Fatal(err)
	}
	var ran []string
	for range 2 { // the second time, the file has been migrated
		store, err := durable.Open(filepath.Join(folder, "store.db"))
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range [][2]string{{"done", "<nil>"}, {"half", "<nil>"}, {"failed", "refused 5"}} {
			var seen strings.Builder
			err := loop.Run(store.Workflow(c[0], observant(&seen, func(t *loop.Task) error {
				ran = append(ran, durable.IdempotencyKey(t))
				return nil
			})), loop.VirtualClock(), loop.SlowAfter(0))
			if fmt.Sprint(err) != c[1] || seen.String() != string(seenThen) {
				t.Errorf("%s ended with %v, and saw\n%s", c[0], err, &seen)
			}
		}
		if err := store.Close(); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(ran, []string{"half/11"}) {
		t.Errorf("these steps ran: %v", ran)
	}
}

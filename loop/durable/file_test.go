package durable

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
)

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func fileWith(t testing.TB, data []byte) string {
	t.Helper()
	path := tempFile(t)
	must(t, os.WriteFile(path, data, 0o600))
	return path
}

// altered runs SQL on the file, as another program would.
func altered(t testing.TB, path, statements string) string {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	must(t, err)
	_, err = db.Exec(statements)
	must(t, errors.Join(err, db.Close()))
	return path
}

// Commit 20a19c1 wrote it, by running fixtureOrder to a crash and to its end.
const fixture = "testdata/version1.db"

// fixtureOrder has every kind of row: a failure, a timeout, a race and a sleep.
func fixtureOrder(ran *journal, story *[]string) loop.Coro {
	type receipt struct {
		Number string
		Cents  int
	}
	return func(t *loop.Task) error {
		paid, err := loop.Await(t, Step("charge", func(t *loop.Task) (receipt, error) {
			*ran = append(*ran, "charge")
			return receipt{IdempotencyKey(t), 1250}, nil
		}))
		declined, _ := errors.AsType[*declinedError](t.Await(Do("tip", failWith(&declinedError{51}))))
		late := t.Await(loop.WaitFor(time.Second, ran.step("courier", time.Minute)))
		*story = append(*story, fmt.Sprint(paid, err, declined, late))
		return t.Await(loop.Gather(Sleep(time.Hour), ran.step("pack", 10*time.Minute), ran.step("post", 20*time.Minute)))
	}
}

// resumeFixture returns what a copy of the fixture does, in words.
func resumeFixture(path string) (string, error) {
	store, err := Open(path)
	if err != nil {
		return "", err
	}
	defer store.Close()
	list, err := store.Workflows()
	if err != nil {
		return "", err
	}
	var ran journal
	story := []string{list.String()}
	for _, id := range []string{"crashed", "done"} {
		took, err := elapsed(store.Workflow(id, fixtureOrder(&ran, &story)))
		if err != nil {
			return "", err
		}
		story = append(story, fmt.Sprint(took, ran))
	}
	return strings.Join(story, "\n"), nil
}

const fixtureStory = `workflow  status      steps  error
crashed   unfinished  4
done      done        6
failed    failed      1      declined with code 51
{crashed/1 1250} <nil> declined with code 51 loop: timed out
50m0s [post]
{done/1 1250} <nil> declined with code 51 loop: timed out
0s [post]`

func TestVersion1StillResumes(t *testing.T) {
	story, err := resumeFixture(fileWith(t, readFile(t, fixture)))
	if must(t, err); story != fixtureStory {
		t.Errorf("got\n%s", story)
	}
}

func TestVersion1IsMigratedByTheFirstWrite(t *testing.T) {
	path := fileWith(t, readFile(t, fixture))
	store := openStore(t, path)
	must(t, virtually(store.Workflow("done", fixtureOrder(new(journal), new([]string)))))
	if !bytes.Equal(readFile(t, path), readFile(t, fixture)) {
		t.Error("a replay has changed the file")
	}
	must(t, store.Delete("unknown"))
	must(t, store.Close())
	altered(t, path, `SELECT * FROM details, wal`)
	story, err := resumeFixture(path)
	if must(t, err); story != fixtureStory {
		t.Errorf("got\n%s", story)
	}
}

func TestBadFilesAreRefusedAndLeftAlone(t *testing.T) {
	good := readFile(t, fixture)
	edit := func(statements string) string { return altered(t, fileWith(t, good), statements) }
	for name, c := range map[string]struct {
		path string
		kind error
	}{
		"text":            {fileWith(t, []byte(strings.Repeat("dear diary\n", 100))), ErrForeign},
		"one letter":      {fileWith(t, []byte("x")), ErrForeign},
		"other database":  {altered(t, tempFile(t), `CREATE TABLE workflows (x)`), ErrForeign},
		"newer":           {edit(`PRAGMA user_version = 3`), ErrNewer},
		"cut short":       {fileWith(t, good[:len(good)/2]), ErrDamaged},
		"table dropped":   {edit(`DROP TABLE starts`), ErrDamaged},
		"value changed":   {fileWith(t, bytes.ReplaceAll(good, []byte("1250"), []byte("9250"))), ErrDamaged},
		"row lost":        {edit(`DELETE FROM checkpoints WHERE position = 2`), ErrDamaged},
		"last row lost":   {edit(`DELETE FROM checkpoints WHERE position = 5`), ErrDamaged},
		"rows changed ID": {edit(`UPDATE workflows SET key = -key WHERE key < 3; UPDATE workflows SET key = 3 + key WHERE key < 0`), ErrDamaged},
	} {
		t.Run(name, func(t *testing.T) {
			before := readFile(t, c.path)
			_, err := resumeFixture(c.path)
			wantError(t, err, c.kind, filepath.Base(c.path))
			if !bytes.Equal(before, readFile(t, c.path)) {
				t.Error("the file has changed")
			}
		})
	}
}

func TestAFlippedBitIsNoticedOrHarmless(t *testing.T) {
	t.Parallel()
	good, random := readFile(t, fixture), rand.New(rand.NewPCG(1, 1))
	for trials := 0; trials < *recoveries/50; {
		at := random.IntN(len(good))
		if good[at] == 0 { // mostly free space
			continue
		}
		trials++
		data := bytes.Clone(good)
		data[at] ^= 1 << random.IntN(8)
		story, err := resumeFixture(fileWith(t, data))
		if err == nil && story != fixtureStory || err != nil && (!stopsRun(err) || errors.Is(err, ErrMismatch)) {
			t.Errorf("byte %d: %v\n%s", at, err, story)
		}
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	store := openStore(t, tempFile(t))
	room := func(pages int) {
		must(t, store.db.do(func() error {
			_, err := store.db.sql.Exec(fmt.Sprint("PRAGMA max_page_count = ", pages))
			return err
		}))
	}
	var ran journal
	body := sequence(ran.step("a", 0), loop.GatherAll(new([]error), discard("big", strings.Repeat("x", 1<<18))), ran.step("b", 0))
	room(10)
	wantError(t, loop.Run(store.Workflow("w", body), loop.SlowAfter(0)), ErrFull, "store.db")
	ran.want(t, "a")
	wantStatus(t, store, "unfinished")
	room(1000)
	must(t, virtually(store.Workflow("w", body)))
	ran.want(t, "b")
}

func TestAClosedOrRemovedStoreStopsItsWorkflow(t *testing.T) {
	path := tempFile(t)
	store := openStore(t, path)
	var ran journal
	closing := Do("b", func(*loop.Task) error { return store.Close() })
	wantError(t, virtually(store.Workflow("w", sequence(ran.step("a", 0), closing, ran.step("c", 0)))), ErrClosed)
	wantError(t, virtually(store.Workflow("w", nothing)), ErrClosed, "Open")
	wantError(t, virtually((*Store)(nil).Workflow("w", nothing)), ErrClosed, "never opened")
	ran.want(t, "a")

	store = openStore(t, path)
	if os.Remove(path) != nil {
		t.Skip("this system does not remove an open file")
	}
	wantError(t, virtually(store.Workflow("w", ran.step("a", 0))), ErrClosed, "removed")
	must(t, virtually(openStore(t, path).Workflow("w", ran.step("new", 0))))
	ran.want(t, "new")
}

func TestOpenNamesWhatIsWrongWithAPath(t *testing.T) {
	folder := t.TempDir()
	for path, mentions := range map[string]string{"": "no file name", folder: "folder", filepath.Join(folder, "no", "x.db"): "cannot create"} {
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), mentions) {
			t.Errorf("Open(%q): %v", path, err)
		}
	}
	awkward := filepath.Join(folder, "đơn hàng #1 100%.db")
	_, err := openStore(t, awkward).Steps("w")
	wantError(t, err, ErrNotFound)
	readFile(t, awkward)
}

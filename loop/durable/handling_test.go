package durable

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/loop"
)

func TestACopyOfTheFileAloneIsWholeOrRefused(t *testing.T) {
	path := tempFile(t)
	store := openStore(t, path)
	wantWhole := func(steps int) {
		t.Helper()
		list, err := openStore(t, fileWith(t, readFile(t, path))).Steps("w")
		if must(t, err); len(list) != steps {
			t.Errorf("the copy has\n%v", list)
		}
	}
	var copies []string
	copyNow := Do("copy", func(*loop.Task) error {
		copies = append(copies, fileWith(t, readFile(t, path)))
		return nil
	})
	// The large result makes the log flush while the workflow runs.
	body := sequence(Do("a", nothing), copyNow, discard("large", strings.Repeat("x", maxWAL)), copyNow, Do("b", nothing), copyNow)
	wantError(t, virtually(store.Workflow("w", body, CrashAfter(4))), ErrCrashed)
	wantWhole(4)
	must(t, virtually(store.Workflow("w", body)))
	wantWhole(6)

	for _, duplicate := range copies {
		for range 2 {
			_, err := Open(duplicate)
			wantError(t, err, ErrDamaged, "without "+duplicate+"-wal")
		}
	}
	must(t, os.WriteFile(copies[2]+"-wal", nil, 0o600)) // as the error advises
	must(t, virtually(openStore(t, copies[2]).Workflow("w", body)))
}

// client is another program that reads the store through SQLite, and closes it.
func client(t *testing.T, path string) {
	out, err := victim(t, "client", path).Output()
	if err != nil || len(out) > 0 {
		t.Errorf("%v %s", err, out)
	}
}

func TestReadingTheFolderDropsNoLock(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it needs open-file-description locks")
	}
	path := tempFile(t)
	meddle := func(*loop.Task) error {
		must(t, os.CopyFS(t.TempDir(), os.DirFS(filepath.Dir(path))))
		client(t, path)
		if out, _ := victim(t, "errors", path).Output(); !bytes.Contains(out, []byte(ErrRunning.Error())) {
			t.Errorf("a second runner: %s", out)
		}
		return nil
	}
	must(t, virtually(openStore(t, path).Workflow("w", sequence(Do("a", nothing), Do("meddle", meddle), Do("b", nothing), func(*loop.Task) error {
		if steps := stepsInCopy(t, path); len(steps) != 3 {
			t.Errorf("a kill would now leave\n%v", steps)
		}
		return nil
	}))))
}

func TestAClientMayTidyUpAfterAKill(t *testing.T) {
	t.Parallel()
	path := tempFile(t)
	cmd, lines := startVictim(t, "busy", path)
	for lines.Scan() && !strings.HasPrefix(lines.Text(), "saw") {
	}
	must(t, cmd.Process.Kill())
	_ = cmd.Wait()
	_, err := Open(fileWith(t, readFile(t, path)))
	wantError(t, err, ErrDamaged, "-wal")

	client(t, path) // it moves the log into the file, and removes it
	wantStatus(t, openStore(t, path), "unfinished")
}

func TestARemovedLockFileIsMadeAgain(t *testing.T) {
	path := tempFile(t)
	store := openStore(t, path)
	if os.Remove(path+"-lock") != nil {
		t.Skip("this system does not remove an open file")
	}
	must(t, virtually(store.Workflow("w", Do("a", func(*loop.Task) error {
		if out, _ := victim(t, "errors", path).Output(); !bytes.Contains(out, []byte(ErrRunning.Error())) {
			t.Errorf("a second runner: %s", out)
		}
		return nil
	}))))
}

func TestProcessesMayCreateOneStoreAtOnce(t *testing.T) {
	t.Parallel()
	const processes = 6
	for range max(1, *recoveries/2000) {
		path := tempFile(t)
		wait, start, err := os.Pipe()
		must(t, err)
		var cmds [processes]*exec.Cmd
		for i := range cmds {
			cmds[i] = victim(t, "opener", path)
			cmds[i].Stdin, cmds[i].Stdout = wait, new(bytes.Buffer)
			must(t, cmds[i].Start())
		}
		must(t, errors.Join(start.Close(), wait.Close()))
		for _, cmd := range cmds {
			if must(t, cmd.Wait()); fmt.Sprint(cmd.Stdout) != "ended <nil>\n" {
				t.Error(cmd.Stdout)
			}
		}
		list, err := openStore(t, path).Workflows()
		if must(t, err); len(list) != processes {
			t.Errorf("got\n%v", list)
		}
	}
}

func TestCommitsAskForAFullSync(t *testing.T) {
	var synchronous, fullfsync int
	db := openStore(t, tempFile(t)).db.sql
	must(t, errors.Join(db.QueryRow(`PRAGMA synchronous`).Scan(&synchronous), db.QueryRow(`PRAGMA fullfsync`).Scan(&fullfsync)))
	if synchronous != 2 || fullfsync != 1 {
		t.Errorf("synchronous = %d, fullfsync = %d", synchronous, fullfsync)
	}
}

package durable

import (
	"bufio"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
)

const victimVariable = "DURABLE_TEST_VICTIM" // the kind of victim, a space, and its store's path

func TestMain(m *testing.M) {
	kind, path, isVictim := strings.Cut(os.Getenv(victimVariable), " ")
	if !isVictim {
		m.Run()
		return
	}
	if kind == "client" {
		db, _ := sql.Open("sqlite", path)
		if _, err := db.Exec(`SELECT count(*) FROM checkpoints`); errors.Join(err, db.Close()) != nil {
			fmt.Println("failed", err)
		}
		return
	}
	if kind == "opener" {
		_, _ = os.Stdin.Read(make([]byte, 1)) // until all are let go together
	}
	store, err := Open(path)
	if id := "w"; err == nil {
		if kind == "opener" {
			id = fmt.Sprint(os.Getpid())
		}
		err = loop.Run(store.Workflow(id, victims[kind]), loop.SlowAfter(0))
	}
	fmt.Println("ended", err)
}

var victims = map[string]loop.Coro{
	"busy":    loop.Gather(busyBranch(0), busyBranch(1), busyBranch(2), busyBranch(3)),
	"opener":  Do("a", nothing),
	"errors":  lookAtErrors(func(line string) { fmt.Println(line) }),
	"sleeper": sequence(Do("a", nothing), loop.Gather(Sleep(time.Second), Do("b", loop.Sleep(time.Hour)))),
}

const busySteps = 40

var stepsRun int

// busyBranch prints each step that runs, and each result that the workflow sees.
func busyBranch(branch int) loop.Coro {
	return func(t *loop.Task) error {
		for i := range busySteps {
			var result [3]int
			err := t.Await(loop.WaitFor(3*time.Millisecond, loop.Into(&result, Step("step", func(t *loop.Task) ([3]int, error) {
				fmt.Println("ran", StepID(t))
				if stepsRun++; stepsRun > 30 { // however late the kill comes
					time.Sleep(time.Hour)
				}
				return [3]int{branch, i, os.Getpid()}, t.Await(loop.Sleep(rand.N(4 * time.Millisecond)))
			}))))
			if err == nil && (result[0] != branch || result[1] != i) {
				return fmt.Errorf("step %d of branch %d got %v", i, branch, result)
			}
			fmt.Println("saw", branch, i, result, err)
		}
		return nil
	}
}

func victim(t *testing.T, kind, path string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), victimVariable+"="+kind+" "+path, "GORACE=atexit_sleep_ms=0")
	cmd.Stderr = os.Stderr
	return cmd
}

func startVictim(t *testing.T, kind, path string) (*exec.Cmd, *bufio.Scanner) {
	t.Helper()
	cmd := victim(t, kind, path)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	return cmd, bufio.NewScanner(out)
}

func TestAKilledProcessResumes(t *testing.T) {
	t.Parallel()
	path, random := tempFile(t), rand.New(rand.NewPCG(7, 7))
	var seen []string // by any process so far
	committed := map[string]bool{}
	for kills := 0; ; kills++ {
		cmd, lines := startVictim(t, "busy", path)
		fuse, delay := 1+random.IntN(12), time.Duration(random.IntN(2000))*time.Microsecond
		if kills < 3 { // while it starts, and creates its file
			time.AfterFunc(time.Duration(kills+1)*4*time.Millisecond, func() { _ = cmd.Process.Kill() })
		}
		ending, replayed := "", 0
		for lines.Scan() {
			switch verb, rest, _ := strings.Cut(lines.Text(), " "); {
			case verb == "ended":
				ending = rest
			case verb == "ran" && committed[rest]:
				t.Fatalf("after %d kills, committed step %s ran again", kills, rest)
			case verb == "ran":
				if fuse--; fuse == 0 {
					time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
				}
			case replayed == len(seen):
				seen, replayed = append(seen, rest), replayed+1
			case seen[replayed] != rest:
				t.Fatalf("after %d kills, result %d was %s and is now %s", kills, replayed, seen[replayed], rest)
			default:
				replayed++
			}
		}
		_ = cmd.Wait()
		if ending != "" {
			if ending != "<nil>" || replayed != 4*busySteps || kills == 0 {
				t.Fatalf("after %d kills it ended with %s, and %d results", kills, ending, replayed)
			}
			t.Logf("%d kills", kills)
			return
		}
		for _, step := range stepsInCopy(t, path) {
			committed[fmt.Sprint(step.ID)] = step.Checkpoint > 0
		}
	}
}

// stepsInCopy leaves it to the next victim to clear up after the last.
func stepsInCopy(t *testing.T, path string) StepList {
	duplicate := tempFile(t)
	for _, suffix := range []string{"", "-wal", "-journal"} {
		if data, err := os.ReadFile(path + suffix); err == nil {
			must(t, os.WriteFile(duplicate+suffix, data, 0o600))
		}
	}
	steps, _ := openStore(t, duplicate).Steps("w") // it may not have begun
	return steps
}

func TestAnotherProcessHoldsAWorkflowUntilItDies(t *testing.T) {
	t.Parallel()
	path := tempFile(t)
	store := openStore(t, path)
	cmd, _ := startVictim(t, "sleeper", path)
	for steps, _ := store.Steps("w"); len(steps) < 3; steps, _ = store.Steps("w") {
		time.Sleep(5 * time.Millisecond)
	}
	wantStatus(t, store, "running")
	wantError(t, virtually(store.Workflow("w", nothing)), ErrRunning, "another process")
	must(t, virtually(store.Workflow("other", nothing)))
	must(t, store.Delete("other"))

	must(t, cmd.Process.Kill())
	_ = cmd.Wait()
	wantStatus(t, store, "unfinished")
	// The sleep keeps its deadline, so its new length plays no part.
	must(t, loop.Run(store.Workflow("w", sequence(Do("a", nothing), loop.Gather(Sleep(time.Hour), Do("b", nothing))))))
}

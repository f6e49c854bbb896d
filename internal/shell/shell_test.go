//go:build unix

package shell

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// stubborn starts programs that ignore a polite signal, lose their parent, and print elsewhere.
// Each holds the pipe $1 open, so reading that to its end waits until all have gone.
const stubborn = `exec 9>"$1"; (trap '' INT TERM; sleep 1000 >/dev/null 2>&1 &); sleep 1000 | (echo ready >&9; cat)`

func awaitEnd(t *testing.T, start func(pipe string), end func()) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	start(pipe)
	file, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if line, err := bufio.NewReader(file).ReadString('\n'); line != "ready\n" {
		t.Fatal(line, err)
	}
	end()
	if _, err := io.ReadAll(file); err != nil {
		t.Fatal(err)
	}
}

func runStubborn(pipe string, stop <-chan struct{}) error {
	return Run(exec.Command("sh", "-c", stubborn, "sh", pipe), Streams{Stdout: io.Discard, Stderr: io.Discard}, stop)
}

func TestStopLeavesNoProcess(t *testing.T) {
	stop, result := make(chan struct{}), make(chan error)
	awaitEnd(t, func(pipe string) { go func() { result <- runStubborn(pipe, stop) }() }, func() { close(stop) })
	if err := <-result; !errors.Is(err, ErrStopped) {
		t.Error(err)
	}
}

func TestOurDeathLeavesNoProcess(t *testing.T) {
	if pipe := os.Getenv("SHELL_TEST_PIPE"); pipe != "" {
		t.Fatal(runStubborn(pipe, nil))
	}
	worker := exec.Command(os.Args[0], "-test.run="+t.Name())
	awaitEnd(t, func(pipe string) {
		worker.Env = append(os.Environ(), "SHELL_TEST_PIPE="+pipe)
		if err := worker.Start(); err != nil {
			t.Fatal(err)
		}
	}, func() { _, _ = worker.Process.Kill(), worker.Wait() })
}

func TestAllOutputComesBeforeTheStatus(t *testing.T) {
	var stdout, stderr strings.Builder
	input := strings.Repeat("line\n", 100_000)
	feed := func(stdin io.Writer, _ <-chan struct{}) { _, _ = io.WriteString(stdin, input) }
	err := Run(Line("cat; echo oh >&2; exit 3"), Streams{feed, &stdout, &stderr}, nil)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 3 || stdout.String() != input || stderr.String() != "oh\n" {
		t.Errorf("got %v, %d bytes and %q", err, stdout.Len(), &stderr)
	}
}

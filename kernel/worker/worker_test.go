package worker

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/loopbook/loopbook/kernel/eval"
	"github.com/loopbook/loopbook/kernel/internal/fake"
	"github.com/loopbook/loopbook/tutorial/display"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "worker" {
		panic(Serve(func(c eval.Config) Evaluator { return fake.New(c) }))
	}
	if len(os.Args) == 2 && os.Args[1] == "go-worker" {
		panic(Main())
	}
	if len(os.Args) == 3 && os.Args[1] == "await" {
		fake.AwaitCue(os.Args[2])
		return
	}
	os.Exit(m.Run())
}

// A transcript records output as text, with stderr in brackets.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *transcript) printf(format string, args ...any) {
	o.mu.Lock()
	defer o.mu.Unlock()
	fmt.Fprintf(&o.text, format, args...)
}

func (o *transcript) Stream(name, text string) {
	o.printf(map[string]string{Stdout: "%s", Stderr: "[%s]"}[name], text)
}
func (o *transcript) Show(_ string, b display.Bundle)   { o.printf("show %s\n", b["text/plain"]) }
func (o *transcript) Update(_ string, b display.Bundle) { o.printf("update %s\n", b["text/plain"]) }
func (o *transcript) Clear(bool)                        { o.printf("clear\n") }

func (o *transcript) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

func (o *transcript) await(t *testing.T, want string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(o.String(), want); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the output is %q, and lacks %q", o, want)
		}
	}
}

func start(t *testing.T, options Options) *Supervisor {
	t.Helper()
	t.Parallel()
	s, err := Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// begin runs a cell in the background. Its output ends with its value or its traceback.
func begin(s *Supervisor, source string, readLine func(<-chan struct{}) (string, error)) (out *transcript, wait func() string) {
	out = &transcript{}
	started, done := make(chan struct{}), make(chan eval.Outcome)
	go func() {
		done <- s.Execute(Job{Cell: eval.Cell{Source: source}, Output: out, ReadLine: readLine, Started: func() { close(started) }})
	}()
	<-started
	return out, func() string {
		outcome := <-done
		if outcome.Failure != nil {
			return out.String() + strings.Join(outcome.Failure.Traceback, "\n")
		}
		text, _ := outcome.Value["text/plain"].(string)
		return out.String() + text
	}
}

func run(s *Supervisor, source string) string {
	_, wait := begin(s, source, nil)
	return wait()
}

func wantEqual(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %.500q, want %.500q", got, want)
	}
}

func wantParts(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%.1000q lacks %q", got, part)
		}
	}
}

func TestOutputKeepsItsOrder(t *testing.T) {
	s := start(t, Options{})
	wantEqual(t, run(s, "print a\nwarn b\nshow c\nclear\nprint d\nvalue e"), "a\n[b\n]show c\nupdate c again\nclear\nd\ne")
	long := strings.Repeat("é", 100_000)
	wantEqual(t, run(s, "print "+long), long+"\n")
}

func TestOutputOfChildProcesses(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	s := start(t, Options{Env: []string{"GREETING=hello"}})
	for range 20 {
		wantEqual(t, run(s, "shell echo $GREETING$LOOPBOOK_WORKER\nprint b"), "hello\nb\n")
	}
	wantEqual(t, run(s, "shell echo oops >&2"), "[oops\n]")
}

func TestAFormThatANotebookCannotHoldIsLeftOutWithAWord(t *testing.T) {
	s := start(t, Options{})
	out := &transcript{}
	const bundle = `{"text/plain": ["a\n", "b"], "text/html": 42, "image/png": null, "application/x+json": [1]}`
	outcome := s.Execute(Job{Cell: eval.Cell{Source: "bundle " + bundle}, Output: out})
	wantEqual(t, fmt.Sprint(outcome.Value), "map[application/x+json:[1] text/plain:a\nb]")
	const words = "[The output's \"image/png\" form is left out: it must be a string or a []byte.\n]" +
		"[The output's \"text/html\" form is left out: it must be a string or a []byte.\n]"
	wantEqual(t, out.String(), words+"show a\nb\n"+words)
}

func TestTextThatLooksLikeACrashIsOnlyOutput(t *testing.T) {
	s := start(t, Options{})
	wantEqual(t, run(s, "raw panic: not really\nvalue fine"), "[panic: not really\n]fine")
}

func TestOutputAfterTheCellSurvivesASilentJob(t *testing.T) {
	s := start(t, Options{})
	s.Execute(Job{Cell: eval.Cell{Source: "print unseen"}})
	cue := fake.NewCue()
	defer cue.Close()
	out, wait := begin(s, fmt.Sprint("later ", cue, " print late"), nil)
	wait()
	cue.Give()
	out.await(t, "late\n")
	wantEqual(t, out.String(), "late\n")
}

func TestCrashRestoresDeclarations(t *testing.T) {
	s := start(t, Options{})
	run(s, "declare f\ndeclare varX\ndeclare old\nforget old")
	got := run(s, "declare g\nprint last words\nunlock")
	wantParts(t, got, "last words\nfatal error: sync: unlock of unlocked mutex\nEach Unlock", "These variables are gone: varX.")
	if strings.Contains(got, "goroutine 1") {
		t.Errorf("the report has a dump of goroutines: %s", got)
	}
	wantEqual(t, run(s, "who"), "f g")
	wantParts(t, run(s, "exit 3"), "exit status 3", "No variables were lost.")
	wantEqual(t, run(s, "who"), "f g")
}

func TestCrashBetweenCellsIsToldAtOnceAndToTheNextCell(t *testing.T) {
	s := start(t, Options{})
	cue := fake.NewCue()
	defer cue.Close()
	out, wait := begin(s, fmt.Sprint("declare f\ndeclare varX\nlater ", cue, " unlock"), nil)
	wait()
	cue.Give()
	out.await(t, "gone: varX")
	wantParts(t, run(s, "who"), "Since the last cell ran", "unlock of unlocked mutex", "gone: varX", "]f")
	wantEqual(t, run(s, "who"), "f")
}

func TestDeclarationThatKillsTheRestoreIsDropped(t *testing.T) {
	s := start(t, Options{})
	wantParts(t, run(s, "declare poison\nunlock"), "nothing could be restored (poisoned)")
	wantEqual(t, run(s, "value alive"), "alive")
}

func TestMemoryLimit(t *testing.T) {
	s := start(t, Options{MemoryLimit: 128 << 20})
	wantEqual(t, run(s, "declare f\nhoard 40\nvalue fits"), "fits")
	wantParts(t, run(s, "hoard 300\nhang"), "fatal error: out of memory", "128 MiB", MemoryLimitVariable)
	wantEqual(t, run(s, "who"), "f")
}

func TestMemoryLimitSetting(t *testing.T) {
	for setting, want := range map[string]int64{"512MiB": 512 << 20, "2 gb": 2e9, "1": 0, "lots": 0, "-1GiB": 0, "15EiB": 0} {
		t.Setenv(MemoryLimitVariable, setting)
		if got, err := memoryLimit(0); got != want || (err != nil) != (want == 0) {
			t.Errorf("%s gave %d, %v; want %d", setting, got, err, want)
		}
	}
}

func TestStopAimsAtTheRunningCellOnly(t *testing.T) {
	s := start(t, Options{})
	s.stopGrace = time.Hour // however slow the machine, the second click is within it
	pid := run(s, "pid")
	for range 100 {
		_, wait := begin(s, "wait", nil)
		s.Interrupt()
		s.Interrupt() // a double click
		wantParts(t, wait(), "interrupted")
		s.Interrupt()
		wantEqual(t, run(s, "print a\npid"), "a\n"+pid)
	}
}

func TestJobThatWasStoppedWhileWaitingDoesNotRun(t *testing.T) {
	s := start(t, Options{})
	stopped := make(chan struct{})
	close(stopped)
	if f := s.Execute(Job{Cell: eval.Cell{Source: "declare f"}, Stopped: stopped}).Failure; f == nil || f.Name != "interrupted" {
		t.Errorf("the failure is %v", f)
	}
	wantEqual(t, run(s, "who"), "")
}

func TestSecondStopReplacesAStuckWorker(t *testing.T) {
	s := start(t, Options{})
	out, wait := begin(s, "declare f\ndeclare varX\nhang in", nil)
	out.await(t, "in\n")
	s.Interrupt()
	out.await(t, "press Stop again")
	s.Interrupt()
	wantParts(t, wait(), "interrupted: the cell did not heed Stop", "gone: varX")
	wantEqual(t, run(s, "who"), "f")
}

func TestPrompt(t *testing.T) {
	s := start(t, Options{})
	_, wait := begin(s, "read", func(<-chan struct{}) (string, error) { return "Ada", nil })
	wantEqual(t, wait(), "Ada <nil>\n")
	wantEqual(t, run(s, "read"), " EOF\n")

	withdrawn := make(chan struct{})
	_, wait = begin(s, "read", func(cancel <-chan struct{}) (string, error) {
		s.Interrupt()
		<-cancel
		close(withdrawn)
		return "", io.EOF
	})
	wantParts(t, wait(), "interrupted")
	<-withdrawn
}

func TestFaultInAnEditorsQuestionCostsNothing(t *testing.T) {
	s := start(t, Options{})
	pid := run(s, "pid")
	if text, found := s.Inspect("panic", 5); found {
		t.Errorf("found %q", text)
	}
	wantEqual(t, run(s, "pid"), pid)
}

func TestSizeLimits(t *testing.T) {
	s := start(t, Options{})
	wantEqual(t, run(s, "value ok\n"+strings.Repeat("x", MaxCellSize-9)), "ok")
	wantParts(t, run(s, strings.Repeat("x", MaxCellSize+1)), "cell too large", "4 MiB")
	wantParts(t, run(s, "huge 65"), "The result is left out", "64 MiB")
}

func TestCloseEndsARunningCell(t *testing.T) {
	s := start(t, Options{})
	_, wait := begin(s, "hang", nil)
	s.Close()
	wantParts(t, wait(), "shutting down")
	wantParts(t, run(s, "value x"), "shutting down")
}

func TestAProgramThatACellStartedEndsWithTheWorker(t *testing.T) {
	s := start(t, Options{})
	cue := fake.NewCue()
	defer cue.Close()
	wantEqual(t, run(s, fmt.Sprint("start await ", cue)), "")
	child, err := cue.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer child.Close()
	s.Close()
	_ = child.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(child); os.IsTimeout(err) {
		t.Error("it lives")
	}
}

func TestMissingProgram(t *testing.T) {
	if _, err := Start(Options{Command: []string{"./no such program"}}); err == nil || !strings.Contains(err.Error(), "cannot start") {
		t.Errorf("got %v", err)
	}
}

func TestCauseLinesLeaveOutRepeatsAndTheDump(t *testing.T) {
	got := causeLines("fatal error: concurrent map writes\nfatal error: concurrent map writes\n\ngoroutine 7 [running]:\nmain.f()\n")
	if want := []string{"fatal error: concurrent map writes"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

package durable

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/loopbook/loopbook/loop"
)

var errNoUser, errNoFile, errBusy = errors.New("not found"), errors.New("not found"), errors.New("busy")

type statusError struct{ code int }

func (e statusError) Error() string        { return fmt.Sprint("status ", e.code) }
func (e statusError) Is(target error) bool { return target == errBusy && e.code == 503 }

type fieldError struct {
	field string
	value any
	notes []statusError
	cause error
}

func (e *fieldError) Error() string { return "bad " + e.field }
func (e *fieldError) Unwrap() error { return e.cause }

func sampleErrors() []error {
	_, missing := os.Open("testdata/missing")
	_, notNumber := strconv.Atoi("x")
	timedOut := virtually(loop.WaitFor(1, func(t *loop.Task) error {
		return errors.Join(t.Await(loop.Sleep(2)), errNoFile, &declinedError{9})
	}))
	return []error{
		timedOut,
		io.EOF, errors.New("EOF"), errNoUser, errNoFile, errors.New("not found"), statusError{503}, statusError{404}, &declinedError{51},
		missing, notNumber, &url.Error{Op: "Get", URL: "u", Err: os.ErrDeadlineExceeded},
		fmt.Errorf("reading: %w", io.EOF), fmt.Errorf("%w or %w", errNoFile, statusError{503}), fmt.Errorf("flat: %v", errNoUser),
		fmt.Errorf("order: %w", errors.Join(errNoUser, &declinedError{7}, missing)),
		&fieldError{"age", -1, []statusError{{1}, {2}}, fmt.Errorf("a: %w", errNoUser)},
	}
}

func observe(err error) string {
	text := fmt.Sprintf("%q %v %v %v |", err, err == io.EOF, os.IsNotExist(err), errors.Unwrap(err))
	for _, target := range []error{io.EOF, errNoFile, errNoUser, errBusy, fs.ErrNotExist, strconv.ErrSyntax, statusError{404}, &declinedError{51}, err} {
		text += fmt.Sprint(" ", errors.Is(err, target))
	}
	if e, ok := errors.AsType[*declinedError](err); ok {
		text += fmt.Sprint(" declined ", e.Code, errors.Is(err, e))
	}
	if e, ok := errors.AsType[statusError](err); ok {
		text += fmt.Sprint(" status ", e.code)
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		text += fmt.Sprint(" path ", e.Path, e.Err)
	}
	if e, ok := errors.AsType[*strconv.NumError](err); ok {
		text += fmt.Sprint(" number ", e.Num, e.Err == strconv.ErrSyntax)
	}
	if e, ok := errors.AsType[net.Error](err); ok {
		text += fmt.Sprint(" net ", e.Timeout())
	}
	if e, ok := errors.AsType[*fieldError](err); ok {
		text += fmt.Sprintf(" field %s %#v %v %v", e.field, e.value, e.notes, errors.Is(e.cause, errNoUser))
	}
	return strings.ReplaceAll(text, "\n", " ")
}

func lookAtErrors(see func(line string)) loop.Coro {
	return func(t *loop.Task) error {
		for _, failure := range sampleErrors() {
			see(observe(t.Await(Do("fail", failWith(failure)))))
		}
		return nil
	}
}

// The independent account is what plain Go says of the errors themselves.
func TestErrorsAnswerAsInPlainGo(t *testing.T) {
	var want string
	for _, err := range sampleErrors() {
		want += observe(err) + "\n"
	}
	check := func(when, got string) {
		t.Helper()
		if got != want {
			t.Errorf("%s:\n%s\nwant\n%s", when, got, want)
		}
	}
	run := func(store *Store, opts ...WorkflowOption) (got string) {
		_ = virtually(store.Workflow("w", lookAtErrors(func(line string) { got += line + "\n" }), opts...))
		return got
	}
	path := tempFile(t)
	check("first run", run(openStore(t, path)))
	check("replay", run(openStore(t, path)))
	out, err := victim(t, "errors", path).Output()
	must(t, err)
	check("another process", strings.TrimSuffix(string(out), "ended <nil>\n"))

	for n := range sampleErrors() {
		store := openStore(t, inMemory)
		run(store, CrashAfter(n+1))
		check(fmt.Sprint("after a crash at ", n+1), run(store))
	}
}

// The run ends before it has asked, so there is no answer to repeat.
func TestAnErrorThatWasNeverExamined(t *testing.T) {
	store := openStore(t, inMemory)
	var got string
	body := func(t *loop.Task) error {
		madeAnew := errors.New("made in each run")
		err := t.Await(Do("fail", func(*loop.Task) error { return errors.Join(errNoUser, madeAnew, statusError{503}) }))
		if err := t.Await(Do("next", nothing)); err != nil {
			return err
		}
		got = fmt.Sprint(errors.Is(err, errNoFile), errors.Is(err, errNoUser), errors.Is(err, madeAnew), errors.Is(err, errBusy))
		return nil
	}
	wantError(t, virtually(store.Workflow("w", body, CrashBefore(2))), ErrCrashed)
	if must(t, virtually(store.Workflow("w", body))); got != "false true true true" {
		t.Error(got)
	}
}

func TestAnErrorPassesThroughANestedWorkflow(t *testing.T) {
	store := openStore(t, inMemory)
	for i, failure := range sampleErrors() {
		for range 2 {
			must(t, virtually(store.Workflow(fmt.Sprint(i), func(task *loop.Task) error {
				err := task.Await(Do("child", store.Workflow(fmt.Sprint("child ", i), Do("fail", failWith(failure)))))
				if got, want := observe(err), observe(failure); got != want {
					t.Errorf("got  %s\nwant %s", got, want)
				}
				return nil
			})))
		}
	}
}

func TestAWrappedCancellationIsNoFailure(t *testing.T) {
	store := openStore(t, inMemory)
	wordy := Do("a", func(t *loop.Task) error { return fmt.Errorf("waiting: %w", t.Await(loop.Sleep(time.Hour))) })
	for range 2 {
		must(t, virtually(store.Workflow("w", loop.Group(func(t *loop.Task, g *loop.TaskGroup) error {
			defer g.Spawn(wordy).Cancel()
			return t.Await(loop.Sleep(time.Second))
		}))))
	}
}

type streamError struct{ rest chan int }

func (streamError) Error() string   { return "cut off" }
func (streamError) Retryable() bool { return true }
func (streamError) As(target any) bool {
	declined, ok := target.(**declinedError)
	if ok {
		*declined = &declinedError{1}
	}
	return ok
}

func TestWhatAsCannotRebuildIsRefused(t *testing.T) {
	var ran journal
	asking := func(failure error, target any) loop.Coro {
		return func(t *loop.Task) error {
			_ = errors.As(t.Await(Do("fail", failWith(failure))), target)
			return t.Await(ran.step("next", 0))
		}
	}
	cutOff := streamError{make(chan int)}
	for mentions, target := range map[string]any{
		"value.rest, of type chan int": new(streamError),
		"ask for durable.streamError":  new(interface{ Retryable() bool }),
		"only the As method":           new(*declinedError),
	} {
		store := openStore(t, inMemory)
		for range 2 {
			wantError(t, virtually(store.Workflow("w", asking(cutOff, target))), ErrUnstorable, "step 1", mentions)
		}
		ran.want(t, "")
		must(t, virtually(store.Workflow("w", asking(cutOff, new(statusError)))))
		ran.want(t, "next")
	}

	store := openStore(t, inMemory)
	must(t, virtually(store.Workflow("w", asking(statusError{1}, new(statusError)))))
	type statusError struct{ error }
	wantError(t, virtually(store.Workflow("w", asking(nil, new(statusError)))), ErrMismatch, "no field error")
}

package kernel

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/loopbook/loopbook/internal/jupyter"
	"github.com/loopbook/loopbook/kernel/eval"
	"github.com/loopbook/loopbook/kernel/internal/fake"
	"github.com/loopbook/loopbook/kernel/wire"
	"github.com/loopbook/loopbook/kernel/worker"
)

// The test binary is also the kernel under test, and its worker.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) == 2 && os.Args[1] == "worker":
		panic(worker.Serve(func(c eval.Config) worker.Evaluator { return fake.New(c) }))
	case len(os.Args) == 3 && os.Args[1] == "kernel":
		if err := Serve(Options{ConnectionFile: os.Args[2]}); err != nil {
			panic(err)
		}
	default:
		os.Exit(m.Run())
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type client struct {
	*testing.T
	*jupyter.Kernel
}

func start(t *testing.T, env ...string) client {
	env = append(env, "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	c := client{t, must(jupyter.Start([]string{must(os.Executable()), "kernel", "{connection_file}"}, env, t.TempDir()))}
	t.Cleanup(func() {
		if c.Cmd.ProcessState == nil {
			if err := c.Shutdown(); err != nil {
				t.Errorf("shutdown: %v", err)
			}
		}
	})
	return c
}

func field(m *wire.Message, name string) string {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(m.Content, &fields)
	if text := ""; json.Unmarshal(fields[name], &text) == nil {
		return text
	}
	return string(fields[name])
}

// story tells what was published for a request, and then the reply's status.
func (c client) story(id string) string {
	reply, published, err := c.Collect(id)
	if err != nil {
		c.Fatal(err)
	}
	var parts []string
	for _, m := range published {
		part := m.Header.Type
		for _, name := range []string{"execution_state", "execution_count", "text", "data", "ename"} {
			if v := field(m, name); v != "" {
				part += " " + v
			}
		}
		parts = append(parts, strings.TrimPrefix(part, "status "))
	}
	return strings.Join(append(parts, field(reply, "status")), " | ")
}

func (c client) run(code string) string { return c.story(must(c.Submit(code))) }

func (c client) send(msgType string, content object) string {
	return must(c.Shell.Send(msgType, nil, content))
}

func (c client) ask(msgType string, content object) *wire.Message {
	return must(c.Shell.Request(msgType, content))
}

// await reads what is published for a request, up to a message of the given type.
func (c client) await(id, msgType string) *wire.Message {
	for {
		if m := must(c.IOPub.ReceiveChild(id)); m.Header.Type == msgType {
			return m
		}
	}
}

func (c client) want(got, want string) {
	c.Helper()
	if got != want {
		c.Errorf("got  %.600q\nwant %.600q", got, want)
	}
}

func (c client) wantPart(got, part string) {
	c.Helper()
	if !strings.Contains(got, part) {
		c.Errorf("%.600q lacks %q", got, part)
	}
}

func TestExecute(t *testing.T) {
	c := start(t)
	c.want(c.run("print a\nwarn b\nshow c\nclear\nvalue d"), "busy | execute_input 1 | stream a\n | stream b\n | "+
		`display_data {"text/html":"c","text/plain":"c"} | update_display_data {"text/plain":"c again"} | clear_output | `+
		`execute_result 1 {"text/plain":"d"} | idle | ok`)
	c.want(c.run("print a\nfail b"), "busy | execute_input 2 | stream a\n | error panic | idle | error")
	c.want(c.story(c.send("execute_request", object{"code": "print a\nvalue b", "silent": true})), "busy | idle | ok")
	c.want(c.story(c.send("execute_request", object{"code": "", "store_history": false})), "busy | execute_input 2 | idle | ok")
	c.want(c.run(""), "busy | execute_input 3 | idle | ok")
}

func TestOutputStreamsDuringAndAfterItsCell(t *testing.T) {
	c := start(t)
	id := must(c.Submit("print early\nwait"))
	c.want(field(c.await(id, "stream"), "text"), "early\n")
	must(c.Control.Request("interrupt_request", object{}))
	c.want(c.story(id), "error interrupted | idle | error")
	cue := fake.NewCue()
	defer cue.Close()
	id = must(c.Submit(fmt.Sprint("later ", cue, " print late")))
	c.wantPart(c.story(id), "idle | ok")
	cue.Give()
	c.want(field(c.await(id, "stream"), "text"), "late\n")
}

func TestUserExpressions(t *testing.T) {
	c := start(t)
	reply := c.ask("execute_request", object{"code": "", "user_expressions": object{"a": "value 1", "b": "fail no"}})
	c.want(field(reply, "user_expressions"), `{"a":{"data":{"text/plain":"1"},"metadata":{},"status":"ok"},`+
		`"b":{"ename":"panic","evalue":"no","status":"error","traceback":["panic: no"]}}`)
}

func TestFailureAbortsTheQueuedCellsOnly(t *testing.T) {
	c := start(t)
	failing, queued := must(c.Submit("read\nfail a")), must(c.Submit("declare no"))
	question := c.send("is_complete_request", object{"code": ""})
	must(c.Stdin.Send("input_reply", must(c.Stdin.Receive()), object{"value": ""}))
	c.wantPart(c.story(failing), "idle | error")
	next := must(c.Submit("declare yes\nwho"))
	aborted, published, err := c.Collect(queued)
	c.want(fmt.Sprintf("%s, %d statuses", must(aborted, err).Content, len(published)), `{"status":"aborted"}, 2 statuses`)
	c.want(c.story(question), "busy | idle | complete")
	c.wantPart(c.story(next), `execute_result 2 {"text/plain":"yes"}`)

	c.send("execute_request", object{"code": "fail a", "stop_on_error": false})
	c.wantPart(c.run(""), "idle | ok")
}

func TestEveryRequestIsAnswered(t *testing.T) {
	c := start(t)
	for _, socket := range []*jupyter.Socket{c.Shell, c.Control} {
		info := must(socket.Request("kernel_info_request", object{}))
		c.want(field(info, "protocol_version")+field(info, "supported_features"), "5.5[]")
		c.want(string(must(socket.Request("comm_info_request", object{})).Content), `{"comms":{},"status":"ok"}`)
		unknown := must(socket.Request("debug_request", object{}))
		c.want(unknown.Header.Type+" "+field(unknown, "status"), "debug_reply error")
	}
	for _, name := range []string{"execute", "complete", "inspect", "is_complete", "history", "shutdown"} {
		c.wantPart(field(c.ask(name+"_request", object{"code": 1, "n": "x", "restart": 1}), "evalue"), "malformed")
	}
	c.want(field(c.await(c.send("comm_open", object{"comm_id": "7"}), "comm_close"), "comm_id"), "7")
}

func TestCursorsCountCodePoints(t *testing.T) {
	c := start(t)
	c.run("declare été")
	reply := c.ask("complete_request", object{"code": "😀é ét rest", "cursor_pos": 5})
	c.want(field(reply, "matches")+field(reply, "cursor_start")+field(reply, "cursor_end"), `["été"]35`)
	for cursor, want := range map[any]string{1: `{"text/plain":"😀"}`, 99: `{"text/plain":"😀é"}`, nil: `{"text/plain":"😀é"}`, -1: `{}`} {
		c.want(field(c.ask("inspect_request", object{"code": "😀é", "cursor_pos": cursor}), "data"), want)
	}
	c.want(string(c.ask("is_complete_request", object{"code": "{"}).Content), `{"indent":"\t","status":"incomplete"}`)
}

func TestHistory(t *testing.T) {
	c := start(t)
	for _, code := range []string{"value a", "print (b)", "value a"} {
		c.run(code)
	}
	for want, request := range map[string]object{
		`[[1,2,["print (b)",null]],[1,3,["value a","a"]]]`: {"hist_access_type": "tail", "n": 2, "output": true},
		`[[1,1,"value a"]]`:                 {"hist_access_type": "range", "session": 1, "start": 1, "stop": 2},
		`[]`:                                {"hist_access_type": "range", "session": -1},
		`[[1,1,"value a"],[1,3,"value a"]]`: {"hist_access_type": "search", "pattern": "val?e*"},
		`[[1,3,"value a"]]`:                 {"hist_access_type": "search", "pattern": "v*", "unique": true},
		`[[1,2,"print (b)"]]`:               {"hist_access_type": "search", "pattern": "*(b)"},
	} {
		c.want(field(c.ask("history_request", request), "history"), want)
	}
}

func TestPrompt(t *testing.T) {
	c := start(t)
	id := must(c.Submit("read"))
	withdrawn := must(c.Stdin.Receive())
	must(c.Control.Request("interrupt_request", object{}))
	c.wantPart(c.story(id), "error interrupted")

	id = must(c.Submit("read"))
	must(c.Stdin.Receive())
	must(c.Stdin.Send("input_reply", withdrawn, object{"value": "stale"}))
	must(c.Stdin.Send("input_reply", nil, object{"value": "Ada"}))
	c.wantPart(c.story(id), "stream Ada <nil>\n")
	c.wantPart(c.story(c.send("execute_request", object{"code": "read", "allow_stdin": false})), "stream  EOF\n")
}

func TestControlAnswersWhileACellIsStuck(t *testing.T) {
	c := start(t)
	c.await(must(c.Submit("hang in")), "stream")
	c.await(must(c.Control.Request("kernel_info_request", object{})).ParentID, "status")
	c.want(field(must(c.IOPub.Receive()), "execution_state"), "idle")
	c.want(field(must(c.IOPub.Receive()), "execution_state"), "busy")
	c.want(field(must(c.Control.Request("shutdown_request", object{"restart": true})), "restart"), "true")
	if err := c.Cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestSignals(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such signals")
	}
	c := start(t)
	id := must(c.Submit("wait"))
	c.await(id, "execute_input")
	_ = c.Cmd.Process.Signal(os.Interrupt)
	c.want(c.story(id), "error interrupted | idle | error")
	_ = c.Cmd.Process.Signal(syscall.SIGTERM)
	if err := c.Cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestNoWorkerOutlivesAKilledKernel(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it looks in /proc")
	}
	c := start(t)
	var value map[string]string
	_ = json.Unmarshal([]byte(field(c.await(must(c.Submit("pid")), "execute_result"), "data")), &value)
	status := fmt.Sprintf("/proc/%d/status", must(strconv.Atoi(value["text/plain"])))
	c.await(must(c.Submit("hang in")), "stream")
	c.Kill()
	for deadline := time.Now().Add(jupyter.Patience); ; time.Sleep(time.Millisecond) {
		if text, err := os.ReadFile(status); err != nil || strings.Contains(string(text), "zombie") {
			return
		} else if time.Now().After(deadline) {
			t.Fatal("the worker lives")
		}
	}
}

func TestManyLinesComeWhole(t *testing.T) {
	c := start(t)
	_, published, err := c.Collect(must(c.Submit("count 100000")))
	published = slices.DeleteFunc(must(published, err), func(m *wire.Message) bool { return m.Header.Type != "stream" })
	var got, want strings.Builder
	for _, m := range published {
		got.WriteString(field(m, "text"))
	}
	for n := range 100_000 {
		fmt.Fprintln(&want, n)
	}
	c.want(got.String(), want.String())
}

func TestEndlessPrintIsCappedAndCanBeStopped(t *testing.T) {
	c := start(t, OutputLimitVariable+"=1KiB")
	id := must(c.Submit("count 1000000000"))
	for !strings.Contains(field(c.await(id, "stream"), "text"), "limit of 1.0 KiB of text") {
	}
	must(c.Control.Request("interrupt_request", object{}))
	c.wantPart(c.story(id), "Text left out")
	c.wantPart(c.run("print fresh"), "stream fresh\n")
	c.wantPart(c.run("huge 1"), "xx\\n… and 1023 KiB more")
}

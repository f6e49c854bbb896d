"""What survives which mistake, through the real kernel and jupyter_client."""

import os
import signal
from contextlib import contextmanager
from dataclasses import dataclass

import psutil
import pytest
from jupyter_client import BlockingKernelClient, KernelManager

from sandbox import PATIENCE, wait_for


@dataclass
class Result:
    status: str
    ename: str
    stdout: str
    text: str  # all that the learner sees


class Client:
    def __init__(self, manager):
        self.manager = manager
        self.channels = BlockingKernelClient(connection_file=manager.connection_file)
        self.channels.load_connection_file()
        self.channels.start_channels()
        self.channels.wait_for_ready(PATIENCE)

    def published(self, request):
        while True:
            message = self.channels.get_iopub_msg(timeout=PATIENCE)
            if message["parent_header"].get("msg_id") == request:
                yield message["content"]

    def await_text(self, request, text):
        """Read a request's output, also after its end, until it has text."""
        seen = ""
        for content in self.published(request):
            assert "traceback" not in content, content
            if text in (seen := seen + content.get("text", "")):
                return seen

    def finish(self, request):
        stdout = text = ""
        for content in self.published(request):
            if content.get("execution_state") == "idle":
                break
            stdout += content["text"] if content.get("name") == "stdout" else ""
            text += content.get("text", "") + content.get("data", {}).get("text/plain", "") + "\n".join(content.get("traceback", []))
        while (reply := self.channels.get_shell_msg(timeout=PATIENCE))["parent_header"]["msg_id"] != request:
            pass
        return Result(reply["content"]["status"], reply["content"].get("ename", ""), stdout, text)

    def run(self, code):
        return self.finish(self.channels.execute(code, allow_stdin=False, stop_on_error=False))

    def value(self, code):
        result = self.run(code)
        assert result.status == "ok", result.text
        return result.text

    def begin(self, code):
        """Start a cell, and return once it has reached its last line. It begins on line 2."""
        *before, last = code.split("\n")
        source = "\n".join(["_ = 0", *before, 'fmt.Println("begun"); ' + last])
        request = self.channels.execute(source, allow_stdin=True, stop_on_error=False)
        self.await_text(request, "begun")
        return request

    def stop(self, how="message"):
        if how == "message":
            self.manager.interrupt_kernel()
        else:
            self.manager.signal_kernel(signal.SIGINT)

    def processes(self):
        kernel = psutil.Process(self.manager.provisioner.pid)
        return [kernel, *kernel.children(recursive=True)]

    def programs(self, name):
        return [process for process in self.processes() if process.name().startswith(name)]


@contextmanager
def started(transport="tcp", **env):
    manager = KernelManager(kernel_name="loopbook", transport=transport)
    if transport == "ipc":
        manager.ip = os.path.join(os.environ["JUPYTER_DATA_DIR"], "socket")
    manager.start_kernel(env={**os.environ, **env})
    client = Client(manager)
    try:
        yield client
    finally:
        client.channels.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture
def kernel():
    with started(LOOPBOOK_MEMORY_LIMIT="512MiB") as client:
        yield client


@pytest.fixture(scope="module")
def veteran():
    """One kernel for all the mistakes that must cost nothing."""
    with started() as client:
        client.value("""
            kept := 42
            next := func() func() int { n := 0; return func() int { n++; return n } }()
            ask, answer := make(chan int), make(chan int)
            go func() { for n := range ask { answer <- 2 * n } }()
            var spins atomic.Int64
            go func() { for { spins.Add(1); time.Sleep(time.Millisecond) } }()
        """)
        yield client


def assert_nothing_lost(client):
    check = """
        ask <- kept
        for before := spins.Load(); spins.Load() == before; { time.Sleep(time.Millisecond) }
        fmt.Print(<-answer, next()-next())
    """
    assert client.value(check) == "84 -1"


def assert_names_line(result, line):
    assert f":{line}" in result.text or f"line {line}" in result.text, result.text


# In each, the last line is the one that does not end.
ENDLESS = {
    "busy loop": "for {}",
    "goto": "again: goto again",
    "loop that recovers": "for { func() { defer func() { recover() }(); for {} }() }",
    "long recursion": "var fib func(int) int; fib = func(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }; fib(99)",
    "loop in a callback": "sort.Slice([]int{2, 1}, func(i, j int) bool { for {} })",
    "range over func": "for range func(yield func() bool) { for yield() {} } {}",
    "endless print": 'for { fmt.Println("more") }',
    "sleep": "time.Sleep(time.Hour)",
    "timer": "<-time.After(time.Hour)",
    "receive": "c := make(chan int)\n<-c",
    "send": "c := make(chan int)\nc <- 1",
    "range over channel": "c := make(chan int)\nfor range c {}",
    "select": "c := make(chan int)\nselect { case <-c: case c <- 1: }",
    "empty select": "select {}",
    "context": "ctx, cancel := context.WithCancel(context.Background())\n_ = cancel\n<-ctx.Done()",
    "WaitGroup": "var wg sync.WaitGroup\nwg.Add(1)\nwg.Wait()",
    "Mutex": "var mu sync.Mutex\nmu.Lock()\nmu.Lock()",
    "RWMutex": "var rw sync.RWMutex\nrw.Lock()\nrw.RLock()",
    "Locker": "var locker sync.Locker = new(sync.Mutex)\nlocker.Lock()\nlocker.Lock()",
    "Cond": "cond := sync.NewCond(new(sync.Mutex))\ncond.L.Lock()\ncond.Wait()",
    "prompt": "var line string\nfmt.Scanln(&line)",
    "prompt by bufio": "bufio.NewScanner(os.Stdin).Scan()",
    "sleeping event loop": "loop.Run(loop.Sleep(time.Hour))",
    "busy task": "loop.Run(func(t *loop.Task) error { for {} })",
    "task that ignores errors": "loop.Run(func(t *loop.Task) error { for { t.Await(loop.Sleep(time.Millisecond)) } })",
    "virtual clock": "loop.Run(func(t *loop.Task) error { for { t.Await(loop.Sleep(time.Hour)) } }, loop.VirtualClock())",
    "RunForever": "loop.New().RunForever()",
    "toy loop": "new(toy.EventLoop).RunForever()",
}


@pytest.mark.parametrize("how", ["message", "signal"])
@pytest.mark.parametrize("case", ENDLESS)
def test_stop_keeps_everything(veteran, case, how):
    request = veteran.begin(ENDLESS[case])
    veteran.stop(how)
    result = veteran.finish(request)
    assert result.ename == "interrupted", result.text
    assert_names_line(result, 2 + ENDLESS[case].count("\n"))
    assert_nothing_lost(veteran)


def test_stop_between_cells_does_nothing(veteran):
    veteran.channels.control_channel.send(veteran.channels.session.msg("interrupt_request", {}))
    assert veteran.channels.get_control_msg(timeout=PATIENCE)["content"]["status"] == "ok"
    assert_nothing_lost(veteran)


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("func down(n int) int { return down(n+1) + 1 }; down(0)", "stack overflow"),
        ("os.Exit(3)", "3"),
        ('log.Fatal("the end")', "the end"),
        ("var none map[int]int; none[1] = 1", "assignment to entry in nil map"),
    ],
)
def test_exits_and_overflows_fail_only_the_cell(veteran, code, said):
    result = veteran.run("_ = 0\n" + code)
    assert result.status == "error" and said in result.text, result.text
    assert_names_line(result, 2)
    assert_nothing_lost(veteran)


def test_an_overflow_keeps_the_variables_under_the_hubs_limit(kernel):
    kernel.value("kept := 42")
    for frame in ["", "var wide [4096]int; wide[n%4096] = n; defer fmt.Sprint(&wide[0]);"]:
        result = kernel.run(f"func down(n int) int {{ {frame} return down(n+1) + 1 }}; down(0)")
        assert "stack overflow" in result.text, result.text
        assert kernel.value("fmt.Print(kept)") == "42"


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ('go func() { panic("in a goroutine") }()', "in a goroutine"),
        ('time.AfterFunc(0, func() { panic("in a timer") })', "in a timer"),
        ('new(sync.WaitGroup).Go(func() { panic("in a group") })', "in a group"),
        ("func down(n int) int { return down(n+1) + 1 }; go down(0)", "stack overflow"),
    ],
)
def test_panic_in_the_background_is_printed(veteran, code, said):
    veteran.await_text(veteran.channels.execute(code), said)
    assert_nothing_lost(veteran)


@pytest.mark.parametrize(
    "code",
    [
        "<-make(chan int)",
        "select {}",
        "var wg sync.WaitGroup; wg.Add(2); go wg.Done(); wg.Wait()",
        "var mu sync.Mutex; mu.Lock(); mu.Lock()",
        "a, b := make(chan int), make(chan int); go func() { <-a; b <- 1 }(); <-b",
        "var never loop.Event; loop.Run(never.Wait)",
    ],
)
def test_deadlock_is_reported(kernel, code):
    kernel.value("kept := 42")
    assert "deadlock" in kernel.run(code).text
    assert kernel.value("kept") == "42"


DECLARATIONS = """
import str "strings"
const greeting = "hello"
type Pair[T any] struct{ A, B T }
func (p Pair[T]) Swap() Pair[T] { return Pair[T]{p.B, p.A} }
func shout(s string) string { return str.ToUpper(s) }
score := 7
"""


def assert_restored(client, report):
    assert "These variables are gone" in report and "score" in report, report
    assert client.value("fmt.Print(shout(greeting), Pair[int]{1, 2}.Swap(), str.Count(greeting, `l`))") == "HELLO{2 1} 2"
    assert client.run("score").status == "error"


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("m := map[int]int{}\nfor range 4 { go func() { for i := 0; ; i++ { m[i%999] = i } }() }\nfor {}", "concurrent map writes"),
        ("var mu sync.Mutex\nmu.Unlock()", "sync: unlock of unlocked mutex"),
        ("var all [][]byte\nfor { all = append(all, bytes.Repeat([]byte{1}, 1<<20)) }", "limit of 512 MiB"),
        ('s := "x"\nfor { s += s }', "out of memory"),
        ("huge := make([]byte, 1<<42)\nfor {}", "out of memory"),
        ("for { go func() { time.Sleep(time.Hour) }() }", "out of memory"),
    ],
)
def test_fatal_error_costs_only_the_variables(kernel, code, said):
    kernel.value(DECLARATIONS)
    result = kernel.run(code)
    assert result.ename == "fatal error" and said in result.text, result.text
    assert_restored(kernel, result.text)
    assert_restored(kernel, kernel.run("score := 1\nnew(sync.Mutex).Unlock()").text)


@pytest.mark.parametrize("how", ["message", "signal"])
def test_second_stop_ends_a_stuck_native_call(kernel, how):
    kernel.value(DECLARATIONS)
    request = kernel.begin('exec.Command("sleep", "600").Run()')
    sleeper = wait_for(lambda: kernel.programs("sleep"), "the child process")
    kernel.stop(how)
    kernel.await_text(request, "press Stop again")
    wait_for(kernel.channels.hb_channel.is_beating, "a heartbeat")
    kernel.stop(how)
    assert_restored(kernel, kernel.finish(request).text)
    assert_ended(sleeper)


def assert_ended(processes):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(lambda: all(map(ended, processes)), "the processes to end")


def test_python_and_its_programs_end_with_the_kernel(kernel):
    kernel.value("1")
    assert not kernel.programs("python"), "only a Python cell starts Python"
    kernel.value("%%python\nimport subprocess\nchild = subprocess.Popen(['sleep', '1000'])")
    kernel.await_text(kernel.channels.execute("%%python\nprint('begun')\n10 ** 10 ** 10"), "begun")
    processes = kernel.processes()
    assert "sleep" in [process.name() for process in processes]
    processes[0].kill()
    assert_ended(processes)


def test_pythons_programs_print_in_order_and_heed_stop(kernel):
    result = kernel.run("%%python\nimport os\nfor i in range(20):\n print('a'); os.write(1, b'b\\n'); os.system('echo c')")
    assert result.stdout.split() == list("abc") * 20
    request = kernel.channels.execute("%%python\nos.system('echo begun; exec sleep 1000')")
    kernel.await_text(request, "begun")
    kernel.stop()
    kernel.finish(request)
    assert kernel.value("%%python\ni") == "19"


def test_no_worker_or_program_outlives_kill_9(kernel):
    kernel.run('exec.Command("sleep", "1000").Start()')
    kernel.begin("for {}")
    processes = kernel.processes()
    assert kernel.programs("sleep")
    processes[0].kill()
    assert_ended(processes)


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("// " + "x" * (5 << 20), "limit is 4 MiB"),
        ("// " + "x" * (40 << 20), "limit of 32 MiB"),
        ("(" * 1_000_000 + "1" + ")" * 1_000_000, "nest"),
        ("{" * 50_000 + "}" * 50_000, "nest"),
        ("x := 1; x" + "+x" * 1_000_000, "nest"),
    ],
    ids=["cell", "message", "parentheses", "blocks", "operators"],
)
def test_past_a_limit_comes_a_refusal(kernel, code, said):
    kernel.value("kept := 42")
    result = kernel.run(code)
    assert result.status == "error" and said in result.text, result.text[:500]
    assert kernel.value("kept") == "42"


def test_two_clients_share_the_notebook_and_get_their_own_replies(kernel):
    other = Client(kernel.manager)
    request = kernel.channels.execute("var shared string\nfmt.Scan(&shared)\nfmt.Print(shared)", allow_stdin=True)
    kernel.channels.get_stdin_msg(timeout=PATIENCE)
    queued = other.channels.execute("len(shared)")
    kernel.channels.input("both")
    assert kernel.finish(request).stdout == other.await_text(request, "both") == "both"
    assert other.finish(queued).text == "4"
    assert not other.channels.stdin_channel.msg_ready() and not kernel.channels.shell_channel.msg_ready()
    other.channels.stop_channels()


def test_ipc_and_restart():
    with started("ipc") as client:
        client.value("old := 1")
        client.manager.restart_kernel(now=True)
        client.channels.wait_for_ready(PATIENCE)
        assert "undefined: old" in client.run("old").text


def test_every_way_of_printing_keeps_its_order(veteran):
    code = """
        fmt.Print("1"); fmt.Fprint(os.Stderr, "2"); os.Stdout.WriteString("3"); display.Text("4"); print("5")
        echo := exec.Command("printf", "6"); echo.Stdout = os.Stdout; echo.Run()
        log.New(os.Stderr, "", 0).Print("7"); fmt.Print("8")
    """
    for _ in range(20):
        assert veteran.value(code) == "1234567\n8"


def test_a_workflow_resumes_after_a_restart(tmp_path):
    workflow = f"""store, _ := durable.Open(`{tmp_path / "orders.db"}`)
        type Receipt struct{{ Cents int }}
        loop.Run(store.Workflow("order", func(t *loop.Task) error {{
            receipt, _ := loop.Await(t, durable.Step("pay", func(*loop.Task) (Receipt, error) {{ fmt.Println("paid"); return Receipt{{5}}, nil }}))
            fmt.Println("receipt", receipt)
            return t.Await(durable.Do("ship", loop.Sleep(WAIT)))
        }}))"""
    with started() as client:
        assert "paid" in client.await_text(client.channels.execute(workflow.replace("WAIT", "time.Hour")), "receipt")
        client.manager.restart_kernel(now=True)
        client.channels.wait_for_ready(PATIENCE)
        assert client.value(workflow.replace("WAIT", "0")) == "receipt {5}\n"

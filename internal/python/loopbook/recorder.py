"""Turns what one asyncio loop does into the events of Go's package trace, whose comments say what each holds.

It only listens: the loop, its tasks and its queue of ready handles are asyncio's own.
"""

from __future__ import annotations

import asyncio
import contextlib
import gc
import itertools
import re
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from loopbook import frames, stacks
from loopbook.clock import NEVER, Clock, Deadlock
from loopbook.stacks import Facts

PROGRAM: Facts = {"Kind": "program"}
MAX_LINE = 1000


def nanoseconds(seconds: float) -> int:
    return round(max(0, min(seconds, NEVER)) * 1e9)


def error_facts(error: BaseException | None) -> Facts | None:
    if error is None:
        return None
    kinds = {asyncio.CancelledError: "cancelled", KeyboardInterrupt: "interrupted", Deadlock: "deadlock"}
    return {"Text": frames.summary(error), "Like": next((kind for cls, kind in kinds.items() if isinstance(error, cls)), "")}


def error_of(future: Any) -> BaseException | None:
    """Unlike future.exception(), this leaves asyncio to warn of an error that the program never retrieves."""
    return asyncio.CancelledError() if future.cancelled() else future._exception


@dataclass
class TaskRecord:
    id: int
    name: str
    started: bool = False
    finished: bool = False
    cancel: Facts | None = None  # the cause of the first request since its last step began
    standing: list[tuple[Facts, int]] = field(default_factory=list)  # the requests to stop, each with its maker's id
    woken_by: Facts = field(default_factory=dict)
    watchers: dict[Any, int] = field(default_factory=dict)  # the task that each of asyncio's done-callbacks serves


class Recorder:
    def __init__(self, loop: Any, clock: Clock, send: Callable[[Facts], None]) -> None:
        self.loop, self.clock, self.send = loop, clock, send
        self.lock = threading.RLock()  # other threads queue callbacks, and print
        self.thread = threading.get_ident()
        self.began: float | None = None
        self.over = False
        self.turn = 0
        self.result: BaseException | None = None
        self.cause: Facts = PROGRAM  # of whatever happens now

        # Weak, so that tasks are collected, and asyncio warns of them, when it would anyway.
        self.tasks: WeakKeyDictionary[Any, TaskRecord] = WeakKeyDictionary()
        self.objects: WeakKeyDictionary[Any, Facts] = WeakKeyDictionary()
        self.holders: WeakKeyDictionary[Any, TaskRecord] = WeakKeyDictionary()
        self.offloaded: WeakKeyDictionary[Any, Facts] = WeakKeyDictionary()  # the causes of run_in_executor's futures
        self.thread_causes: dict[int, Facts] = {}
        self.timers: dict[int, Facts] = {}  # those that are pending, by their handle's id
        self.numbers = {kind: itertools.count(1) for kind in ("task", "timer", "callback", "object")}

        self.ready: deque[Facts] = deque()  # how each handle in the loop's queue got there
        self.task: Any = None  # whose step is running
        self.callback: Facts | None = None
        self.step_began = 0.0
        self.held_back: list[Facts] | None = None
        self.lines: dict[int, str] = {}  # what each thread has printed, with no newline yet

    def emit(self, kind: str, **facts: Any) -> None:
        with self.lock:
            if self.over:
                return
            if self.began is None:
                self.began = self.loop.time()
                self.emit("run started", Label="virtual" if self.clock.virtual else "real", Name="asyncio")
            event = {**facts, "Kind": kind, "Turn": self.turn, "Time": nanoseconds(self.loop.time() - self.began)}
            if self.held_back is None or threading.get_ident() != self.thread:
                self.send(event)
            else:
                self.held_back.append(event)

    def finish(self) -> None:
        if self.began is not None:
            self.end_line()
            self.emit("run ended", Err=error_facts(self.result))
        self.over = True

    @contextlib.contextmanager
    def because(self, cause: Facts) -> Iterator[None]:
        before, self.cause = self.cause, cause
        try:
            yield
        finally:
            self.cause = before

    def number(self, task: Any) -> int:
        return self.tasks[task].id if task is not None and task in self.tasks else 0

    # The ready queue.

    def queued(self, handle: Any) -> None:
        is_ours = threading.get_ident() == self.thread
        if is_ours:
            self.settle()
        cause = self.cause if is_ours else {"Kind": "outside"}
        subject = handle._args[0] if handle._args and asyncio.isfuture(handle._args[0]) else None
        if self.number(subject) and subject is not None and subject.done():
            cause = {"Kind": "end", "Task": self.number(subject)}
        task = stacks.stepped_task(handle._callback)
        if task is None:
            event = self.queued_callback(handle, subject, cause)
        elif task in self.tasks:
            record = self.tasks[task]
            if cause == {"Kind": "waiter", "Task": record.id}:  # its own cancellation wakes it
                cause = record.cancel or cause
            error = None if subject is None else error_of(subject)
            event = {"kind": "task woken", "Task": record.id, "Cause": cause, "Err": error_facts(error)}
        else:
            if self.callback and self.callback["Internal"]:  # asyncio's own doing, as to serve a connection
                cause = PROGRAM
            if task._fut_waiter is not None:  # an eager task is first seen when it is woken, and its waker did not spawn it
                cause = PROGRAM
            record = self.tasks[task] = TaskRecord(next(self.numbers["task"]), name_of(task))
            event = {"kind": "task spawned", "Task": record.id, "Name": record.name, "Cause": cause}
            event["Pos"] = stacks.position(stacks.callers())
        self.ready.append(event)
        self.emit(**event)

    def queued_callback(self, handle: Any, subject: Any, cause: Facts) -> Facts:
        event = self.describe(handle._callback)
        if timer := self.timers.pop(id(handle), None):
            self.emit("timer fired", **timer)
            event.update(Purpose=timer["Purpose"], Timer=timer["Timer"], Length=timer["Length"], Owner=timer["Task"])
            cause = {"Kind": "timer", "Timer": timer["Timer"], "Task": timer["Task"]}
        elif event["Purpose"] == "timeout":  # it was given no time
            event["Owner"] = self.number(self.task)
        elif event["Purpose"] != "function" and self.number(subject):
            event["Owner"] = self.tasks[subject].watchers.get(handle._callback, 0)
        elif event["Name"] == "_set_state" and subject in self.offloaded:
            cause = self.offloaded[subject]
        number = next(self.numbers["callback"])
        return {
            **event,
            "kind": "callback queued",
            "Callback": number,
            "Internal": event["Purpose"] != "function",
            "Cause": cause,
        }

    def describe(self, callback: Any) -> Facts:
        name = getattr(stacks.unwrapped(callback), "__name__", "")
        return {"Purpose": stacks.purpose_of(callback), "Name": "" if name == "<lambda>" else name}

    def begin(self, handle: Any) -> None:
        """The loop has taken handle from the front of its queue."""
        self.end_step()
        queued = self.ready.popleft()
        if queued["kind"] != "callback queued":
            self.begin_task(stacks.stepped_task(handle._callback), queued)
        else:
            # The loop drops a cancelled handle without calling it.
            self.callback = {**queued, "kind": "callback started", "Internal": queued["Internal"] or handle.cancelled()}
            self.cause = queued["Cause"]
            if queued["Purpose"] == "function":
                self.cause = {"Kind": "callback", "Callback": queued["Callback"], "Timer": queued.get("Timer", 0)}
            elif queued["Purpose"] == "timeout":
                self.cause = {"Kind": "timeout", "Task": queued["Owner"], "Timer": queued.get("Timer", 0)}
            self.emit(**self.callback)
        self.step_began = time.perf_counter()

    def begin_task(self, task: Any, queued: Facts) -> None:
        record = self.tasks[task]
        error = error_facts(asyncio.CancelledError()) if task._must_cancel else queued.get("Err")
        cause = queued["Cause"] if record.started else {}
        if record.cancel and error and error["Like"] == "cancelled":
            cause = record.cancel
        self.emit("task resumed" if record.started else "task started", Task=record.id, Err=error, Cause=cause)
        if not record.started and task._fut_waiter is not None:
            self.emit("annotated", Task=record.id, Label="eager", Text="its first step ran inside its creator's turn")
        record.started, record.cancel, record.woken_by = True, None, cause
        self.task, self.cause = task, {"Kind": "task", "Task": record.id}

    def settle(self) -> None:
        """Ends the step of a task whose code has stopped running. What follows in it is asyncio's bookkeeping."""
        if self.task is not None:
            coroutine = self.task.get_coro()
            if self.task.done() or not getattr(coroutine, "cr_running", getattr(coroutine, "gi_running", True)):
                self.end_task_step()

    def end_step(self) -> None:
        if self.task is not None:
            self.end_task_step()
        elif self.callback:
            self.end_line()
            self.emit(**{**self.callback, "kind": "callback ended", "Held": self.held()})
        self.callback, self.cause = None, {}

    def held(self) -> int:
        return nanoseconds(time.perf_counter() - self.step_began)

    def end_task_step(self) -> None:
        held = self.held()
        self.end_line()
        task, self.task = self.task, None
        record = self.tasks[task]
        if not task.done():
            self.emit("task paused", Task=record.id, Held=held, **self.wait(task))
            if task._must_cancel:  # it now passes that on to what it waits for
                self.cause = {"Kind": "waiter", "Task": record.id}
            return
        record.finished, error = True, error_of(task)
        if isinstance(error, KeyboardInterrupt):  # the step does not end: Stop ends the run in the middle of it
            return
        cancelled = task.cancelled()
        self.emit(
            "task finished",
            Task=record.id,
            Held=held,
            Err=error_facts(error),
            Cancelled=cancelled,
            Failed=bool(error) != cancelled,
        )

    def wait(self, task: Any) -> Facts:
        stack = stacks.suspended(task)
        kind, on = stacks.wait_of(task._fut_waiter, stack)
        if kind == "sleep" and on["delay"] >= NEVER:
            kind, on = "other", f"sleep({on['delay']:g})"
        wait: Facts = {"Kind": kind}
        facts: Facts = {"Wait": wait, "Pos": stacks.position(reversed(stack))}
        if kind == "sleep":
            wait["Length"], facts["Timer"] = nanoseconds(on["delay"]), self.timers.get(id(on["h"]), {}).get("Timer", 0)
        elif kind == "other":
            wait["Label"] = on
        elif isinstance(on, list):
            awaited = [self.number(other) for other in on if self.number(other) and not other.done()]
            facts["Awaited"] = awaited if kind == "gather" else sorted(awaited)
        elif kind == "future" and on in self.offloaded:
            wait.update(Kind="thread", Object={"Kind": "thread", "ID": self.offloaded[on]["Thread"]})
        elif on is not None:
            wait["Object"] = self.state_of(on, stack[::-1])
        return facts

    def idle(self, deadlocked: bool) -> None:
        if deadlocked:
            self.emit("deadlocked", Err=error_facts(Deadlock()))
            return
        first = self.timers.get(id(self.loop._scheduled[0]), {}) if self.loop._scheduled else {}
        self.emit("idle", Count=len(self.clock.calls), Timer=first.get("Timer", 0), Due=first.get("Due", 0))

    # Timers.

    def timer_set(self, handle: Any, length: float) -> None:
        if length >= NEVER:
            return
        timer = self.describe(handle._callback)
        if timer["Name"] == "_release_waiter":
            timer["Purpose"] = "timeout"  # of wait, and of wait_for before 3.12
        owner = self.number(self.task) if timer["Purpose"] in ("sleep", "timeout") else 0
        due = handle.when() - (self.loop.time() if self.began is None else self.began)
        timer.update(Timer=next(self.numbers["timer"]), Task=owner, Due=nanoseconds(due), Length=nanoseconds(length))
        self.timers[id(handle)] = timer
        self.emit("timer set", **timer)

    def timer_cancelled(self, handle: Any) -> None:
        if timer := self.timers.pop(id(handle), None):
            self.emit("timer cancelled", **timer)

    # Cancellation.

    def cancel_requested(self, task: Any) -> Facts:
        """Returns the cause of what the request does to whatever the task waits for."""
        self.settle()
        record, cause, requester = self.tasks[task], self.canceller(), stacks.calling_object()
        if not record.standing:  # an earlier request has been withdrawn
            record.cancel = None
        if task is self.task and stacks.is_a(requester, "TaskGroup") and record.standing:
            cause = record.standing[-1][0]  # the group renews a request that its errors have taken the place of
        else:
            record.standing.append((cause, id(requester)))
        record.cancel = record.cancel or cause
        self.emit("cancel requested", Task=record.id, Cause=cause, Pos=stacks.position(stacks.callers()))
        return {"Kind": "waiter", "Task": record.id}

    def cancel_withdrawn(self, task: Any) -> None:
        """A timeout or a group takes back its own request, and the program the latest."""
        record, requester = self.tasks[task], stacks.calling_object()
        if requester is None:
            del record.standing[-1:]
        else:
            record.standing = [request for request in record.standing if request[1] != id(requester)]

    def canceller(self) -> Facts:
        if self.cause.get("Kind") == "waiter":
            return self.cause
        for frame in itertools.takewhile(frames.in_asyncio, stacks.callers()):
            function, names = frame.f_code.co_name, frame.f_locals
            if function == "_cancel_all_tasks":
                ended = error_facts(self.result) or {"Like": ""}
                kind = {"interrupted": "stop", "deadlock": "deadlock"}.get(ended["Like"])
                if not kind and any(record.id == 1 and not record.finished for record in self.tasks.values()):
                    kind = "close"  # sys.exit in another task, or loop.stop, has cut the main task short
                return {"Kind": kind} if kind else {"Kind": "main ended", "Task": 1}
            if function == "wait_for":  # before 3.12, or with no time
                timed_out = "waiter" not in names or not names["waiter"].cancelled()
                timer = self.tasks[self.task].woken_by.get("Timer", 0) if "waiter" in names else 0
                return {"Kind": "timeout" if timed_out else "waiter", "Task": self.number(self.task), "Timer": timer * timed_out}
            if function != "_abort" and stacks.is_a(names.get("self"), "TaskGroup"):
                parent = self.number(names["self"]._parent_task)
                body_failed = names.get("et") not in (None, asyncio.CancelledError)
                failed = self.number(names["task"]) if function == "_on_task_done" else parent * body_failed
                return {"Kind": "group", "Task": parent, "Failed": failed}
        return self.cause

    # Locks, queues and the like.

    def state_of(self, thing: Any, stack: Any) -> Facts:
        if thing not in self.objects:
            # The oldest task's name for it comes first: the others may all know theirs by the same parameter.
            oldest = [frame for task in itertools.islice(self.tasks, 1) for frame in stacks.suspended(task)]
            name = "" if asyncio.isfuture(thing) else stacks.variable_of(thing, [*oldest, *stack])
            self.objects[thing] = {"ID": next(self.numbers["object"]), "Name": name}
        known = self.objects[thing]
        if isinstance(thing, asyncio.Lock):
            holder = self.holders.get(thing) if thing.locked() else None
            holders = [{"ID": holder.id, "Name": holder.name, "Finished": holder.finished}] if holder else []
            return {**known, "Kind": "lock", "Holders": holders or [{"Name": "a task"}] * thing.locked()}
        if isinstance(thing, asyncio.Semaphore):
            known.setdefault("Capacity", thing._value)
            return {**known, "Kind": "semaphore", "Level": thing._value}
        if isinstance(thing, asyncio.Event):
            return {**known, "Kind": "event", "Level": int(thing.is_set())}
        if isinstance(thing, asyncio.Queue):
            unfinished, closed = vars(thing)["_unfinished_tasks"], getattr(thing, "_is_shutdown", False)
            capacity = thing.maxsize if thing.maxsize > 0 else -1
            return {
                **known,
                "Kind": "queue",
                "Level": thing.qsize(),
                "Capacity": capacity,
                "Unfinished": unfinished,
                "Closed": closed,
            }
        if stacks.is_a(thing, "Barrier"):
            return {**known, "Kind": "barrier", "Level": thing._count, "Capacity": thing.parties, "Closed": thing.broken}
        return {**known, "Kind": "condition" if isinstance(thing, asyncio.Condition) else "future"}

    def changed(self, thing: Any, change: str) -> None:
        if change == "acquired" and self.task is not None:
            self.holders[thing] = self.tasks[self.task]
        state, pos = self.state_of(thing, stacks.callers()), stacks.position(stacks.callers())
        self.emit("object changed", Change=change, Object=state, Task=self.number(self.task), Cause=self.cause, Pos=pos)

    @contextlib.contextmanager
    def changing(self, thing: Any, change: str) -> Iterator[None]:
        """Tells of a change once it is made, and yet before the wake-ups that it brings about."""
        with self.lock:
            wake_ups: list[Facts] = []
            self.held_back = wake_ups
            try:
                try:
                    yield
                finally:
                    self.held_back = None
                self.changed(thing, change)
            finally:
                for event in wake_ups:
                    self.send(event)

    # Printing.

    def printed(self, text: str) -> None:
        *whole, rest = text.split("\n")
        thread = threading.get_ident()
        for line in whole:
            self.emit_line(self.lines.pop(thread, "") + line)
        if rest:
            self.lines[thread] = (self.lines.get(thread, "") + rest)[: MAX_LINE + 1]

    def end_line(self) -> None:
        if line := self.lines.pop(self.thread, ""):
            self.emit_line(line)

    def emit_line(self, line: str) -> None:
        facts: Facts = {"Cause": self.thread_causes.get(threading.get_ident(), {"Kind": "outside"})}
        if threading.get_ident() == self.thread:
            if self.task is None and self.callback is None:
                return  # it is before or after the run
            facts = {"Callback": self.callback["Callback"]} if self.callback else {"Task": self.number(self.task)}
            facts["Cause"] = {"Kind": "callback" if self.callback else "task", **facts}
        text = line[:MAX_LINE] + "…" * (len(line) > MAX_LINE)
        self.emit("printed", Text=text, Pos=stacks.position(stacks.callers()), **facts)


def name_of(task: Any) -> str:
    """The name that the program gave a task, or else its coroutine's."""
    for frame in itertools.takewhile(frames.in_asyncio, stacks.callers()):
        if frame.f_code.co_name == "create_task" and frame.f_locals.get("name"):  # some Pythons name it after it is queued
            return str(frame.f_locals["name"])
    if not re.fullmatch(r"Task-\d+|None", task.get_name()):  # 3.13.0 calls a factory's tasks None
        return str(task.get_name())
    if type(task.get_coro()).__name__ == "async_generator_athrow":  # asyncio closes a generator that was left unfinished
        return f"{gc.get_referents(task.get_coro())[0].__name__}.aclose"
    name = getattr(task.get_coro(), "__name__", "")
    return "main" if name == "<module>" else name

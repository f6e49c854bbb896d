"""Connects asyncio to a Clock and a Recorder, for the loops that are made while a cell is watched."""

from __future__ import annotations

import asyncio
import concurrent.futures
import contextlib
import functools
import itertools
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from loopbook import frames, stacks
from loopbook.clock import Clock
from loopbook.link import Link, Output
from loopbook.policy import no_current_loop
from loopbook.recorder import Recorder

# The methods that change an object, and the trace's word for each.
CHANGES = {
    "Lock": {"acquire": "acquired", "release": "released"},
    "Semaphore": {"acquire": "acquired", "release": "released"},
    "Event": {"set": "set", "clear": "cleared"},
    "Queue": {"put_nowait": "put", "get_nowait": "got", "task_done": "done", "shutdown": "closed"},
    "Condition": {"notify": "notified", "notify_all": "notified"},
    "Barrier": {"_block": "arrived", "_release": "arrived", "_exit": "left"},
}


@contextlib.contextmanager
def replaced(owner: Any, name: str, value: object) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


@contextlib.contextmanager
def watching(link: Link | None, stdout: Output | None, virtual: bool) -> Iterator[None]:
    """Gives each new loop a Clock. With a link it records them too, one at a time."""
    recorders: list[Recorder] = []
    initialise = asyncio.BaseEventLoop.__init__

    def finish() -> None:
        for recorder in recorders:
            recorder.finish()

    def adopt(loop: Any) -> None:
        initialise(loop)
        if threading.current_thread() is not threading.main_thread():
            return
        clock = attach_clock(loop, virtual)
        if link and stdout:
            finish()
            recorders[:] = [attach_recorder(loop, clock, link)]
            stdout.listener = recorders[0].printed

    with contextlib.ExitStack() as stack:
        stack.enter_context(no_current_loop())
        stack.enter_context(replaced(asyncio.BaseEventLoop, "__init__", adopt))
        if link and stdout:
            stack.enter_context(replaced(stdout, "listener", None))
            stack.callback(finish)
            for module in (asyncio, asyncio.tasks):
                stack.enter_context(replaced(module, "Task", Task))
            for kind, changes in CHANGES.items():
                for method, change in changes.items():
                    if original := getattr(getattr(asyncio, kind, None), method, None):  # older Pythons lack some
                        stack.enter_context(replaced(getattr(asyncio, kind), method, announcing(original, change)))
        yield


def around(loop: Any) -> Callable[[Callable[..., Any]], None]:
    """Puts the decorated function in place of the loop's method of that name, which it is given first."""
    return lambda wrapper: setattr(loop, wrapper.__name__, functools.partial(wrapper, getattr(loop, wrapper.__name__)))


def attach_clock(loop: Any, virtual: bool) -> Clock:
    clock = loop._loopbook_clock = Clock(loop, virtual)
    loop._run_once = functools.partial(clock.take_turn, loop._run_once)

    @around(loop)
    def run_until_complete(original: Any, future: Any) -> Any:
        with replaced(clock, "awaits_a_result", True):
            return original(future)

    @around(loop)
    def run_in_executor(original: Any, *args: Any) -> Any:
        future = original(*args)
        clock.calls.append(future)
        return future

    return clock


def attach_recorder(loop: Any, clock: Clock, link: Link) -> Recorder:
    recorder = Recorder(loop, clock, lambda event: link.tell("event", Event=event))
    loop._ready, loop._loopbook_recorder, clock.on_wait = Ready(recorder), recorder, recorder.idle
    delays: list[float] = []

    @around(loop)
    def _run_once(original: Any) -> None:
        recorder.turn, recorder.cause = recorder.turn + 1, {}
        try:
            original()
        except KeyboardInterrupt as stop:
            recorder.result = stop
            recorder.finish()
            raise
        finally:
            recorder.end_step()
            recorder.cause = {"Kind": "program"}

    @around(loop)
    def run_until_complete(original: Any, future: Any) -> Any:
        if next(stacks.callers()).f_code.co_name == "_cancel_all_tasks":
            return original(future)
        try:
            recorder.result = None
            return original(future)
        except BaseException as error:
            recorder.result = error
            raise

    @around(loop)
    def shutdown_asyncgens(original: Any) -> Any:
        recorder.finish()  # the tasks that follow are asyncio.run's own
        return original()

    @around(loop)
    def call_later(original: Any, delay: float, *args: Any, **options: Any) -> Any:
        delays.append(delay)
        try:
            return original(delay, *args, **options)
        finally:
            delays.pop()

    @around(loop)
    def call_at(original: Any, when: float, *args: Any, **options: Any) -> Any:
        handle = original(when, *args, **options)
        recorder.timer_set(handle, delays[-1] if delays else when - loop.time())
        return handle

    @around(loop)
    def _timer_handle_cancelled(original: Any, handle: Any) -> None:
        recorder.timer_cancelled(handle)
        original(handle)

    @around(loop)
    def run_in_executor(original: Any, executor: Any, function: Any, *args: Any) -> Any:
        cause = {"Kind": "thread", "Task": recorder.number(recorder.task), "Thread": next(recorder.numbers["object"])}

        def work(*args: Any) -> Any:
            recorder.thread_causes[threading.get_ident()] = cause
            try:
                return function(*args)
            finally:
                del recorder.thread_causes[threading.get_ident()]

        in_thread = executor is None or isinstance(executor, concurrent.futures.ThreadPoolExecutor)
        with recorder.lock, recorder.because(cause):  # quick work reports back before this returns
            future = original(executor, work if in_thread else function, *args)
            recorder.offloaded[future] = cause
        return future

    return recorder


class Ready(deque[Any]):
    """A loop's ready queue."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder

    def append(self, handle: Any) -> None:
        with self.recorder.lock:
            super().append(handle)
            if not self.recorder.over:
                self.recorder.queued(handle)

    def popleft(self) -> Any:
        with self.recorder.lock:
            if not self.recorder.over:
                self.recorder.begin(self[0])
            return super().popleft()


def recorder_of(loop: Any) -> Recorder | None:
    recorder: Recorder | None = getattr(loop, "_loopbook_recorder", None)
    return None if recorder is None or recorder.over else recorder


class Task(asyncio.Task[Any]):
    def cancel(self, msg: Any = None) -> bool:
        recorder = recorder_of(self.get_loop())
        if recorder is None or self.done() or self not in recorder.tasks:
            return super().cancel(msg)
        with recorder.because(recorder.cancel_requested(self)):
            return super().cancel(msg)

    if sys.version_info >= (3, 11):

        def uncancel(self) -> int:
            if (recorder := recorder_of(self.get_loop())) and self in recorder.tasks:
                recorder.cancel_withdrawn(self)
            return super().uncancel()

    def add_done_callback(self, callback: Any, /, **options: Any) -> None:
        recorder = recorder_of(self.get_loop())
        if recorder and self in recorder.tasks and stacks.purpose_of(callback) != "function":
            group_parent = getattr(getattr(callback, "__self__", None), "_parent_task", None)
            recorder.tasks[self].watchers[callback] = recorder.number(group_parent or recorder.task)
        super().add_done_callback(callback, **options)


def announcing(method: Any, change: str) -> Any:
    @functools.wraps(method)
    def at_once(thing: Any, *args: Any, **options: Any) -> Any:
        recorder = listener_to(thing)
        with recorder.changing(thing, change) if recorder else contextlib.nullcontext():
            return method(thing, *args, **options)

    @functools.wraps(method)
    async def acquire(thing: Any) -> Any:
        if recorder := listener_to(thing):
            recorder.state_of(thing, stacks.callers())  # for the permits that a semaphore began with
        result = await method(thing)
        if recorder:
            recorder.changed(thing, change)
        return result

    @functools.wraps(method)
    def arrive(thing: Any) -> Any:
        if recorder := listener_to(thing):
            recorder.changed(thing, change)
        return method(thing)

    return {"acquired": acquire, "arrived": arrive}.get(change, at_once)


def listener_to(thing: Any) -> Recorder | None:
    """The running loop's recorder, unless thing is a part of another of asyncio's objects, or is in the midst of a change."""
    recorder = recorder_of(asyncio._get_running_loop())
    if recorder is None or recorder.held_back is not None:
        return None
    for frame in itertools.takewhile(frames.in_asyncio, stacks.callers()):
        owner = frame.f_locals.get("self")
        if frames.module_of(frame) == "asyncio.tasks" and frame.f_code.co_name != "wait_for":
            return None
        if owner is not thing and (stacks.is_a(owner, "Queue") or stacks.is_a(owner, "Barrier")):
            return None
    return recorder

"""How a watched loop waits: on the real clock or a virtual one, and never for what cannot come."""

from __future__ import annotations

import itertools
import threading
import time
from collections.abc import Callable
from typing import Any

from loopbook import stacks

NEVER = 9e9  # seconds, or 285 years: about the longest time that a trace can hold


class Deadlock(RuntimeError):
    """Plain asyncio would wait for ever."""

    __module__ = "builtins"  # a traceback then gives the bare name


class Deadline(float):
    """A time that orders equal deadlines by creation, as a real clock would."""

    serials = itertools.count()

    def __init__(self, _: float) -> None:
        self.serial = next(self.serials)

    def __lt__(self, other: float) -> bool:
        if isinstance(other, Deadline):
            return (float(self), self.serial) < (float(other), other.serial)
        return float(self) < other


class Clock:
    """Stands in for a loop's selector while the loop takes a turn."""

    def __init__(self, loop: Any, virtual: bool) -> None:
        self.loop, self.virtual, self.now = loop, virtual, 0.0
        self.calls: list[Any] = []  # the futures of run_in_executor
        self.awaits_a_result = False  # run_forever may idle for as long as it likes
        self.on_wait: Callable[[bool], None] = lambda deadlocked: None
        self._older_threads = set(threading.enumerate())
        self._selector: Any = None
        if virtual:
            call_at = loop.call_at
            loop.time = lambda: self.now
            loop.call_at = lambda when, *args, **options: call_at(Deadline(round(when, 9)), *args, **options)
            loop._clock_resolution = 1e-10

    def __getattr__(self, name: str) -> Any:
        return getattr(self._selector, name)

    def take_turn(self, run_once: Callable[[], None]) -> None:
        self._selector, self.loop._selector = self.loop._selector, self
        try:
            run_once()
        finally:
            self.loop._selector = self._selector

    def select(self, timeout: float | None) -> Any:
        if timeout == 0:
            return self._selector.select(0)
        if timeout and self.loop._scheduled[0].when() - self.loop.time() >= NEVER:  # as in sleep(math.inf)
            timeout = None
        alone = not self._has_company(ignoring=self._older_threads if timeout else set())
        if self.loop._ready:  # a thread has just called in
            return self._selector.select(0)
        deadlocked = alone and timeout is None and self.awaits_a_result
        self.on_wait(deadlocked)
        if deadlocked:
            raise Deadlock(
                "\n".join(["every task is waiting, and nothing is left to wake one", *stacks.where_tasks_wait(self.loop)])
            )
        if self.virtual and alone and timeout:
            self.now = min(float(self.loop._scheduled[0].when()), round(self.now + timeout + 1e-6, 9))
            self._clock_keeps_up()
            return self._selector.select(0)
        began = time.monotonic()
        events = self._selector.select(timeout)
        waited = time.monotonic() - began
        self.now = round(self.now + min(waited, timeout or waited), 9)
        return events

    def _clock_keeps_up(self) -> None:
        """The loop finds a timer due if it is before now plus the resolution, which a large float would swallow."""
        self.loop._clock_resolution = max(1e-10, self.now * 1e-15)

    def _has_company(self, ignoring: set[threading.Thread]) -> bool:
        """Whether a thread, a socket or a signal could wake the loop. The loop always listens on one socket of its own."""
        self.calls = [call for call in self.calls if not call.done()]
        sockets = self._selector.get_map() if hasattr(self._selector, "get_map") else self._selector._cache
        others = set(threading.enumerate()) - ignoring - {threading.current_thread()}
        busy_threads = any(not thread.name.startswith(("asyncio_", "loopbook")) for thread in others)
        return bool(self.calls or len(sockets) > 1 or busy_threads or getattr(self.loop, "_signal_handlers", None))

"""Reads from asyncio's own objects what a paused task waits for, and what a callback is for."""

from __future__ import annotations

import asyncio
import functools
import gc
import linecache
import sys
import sysconfig
from collections import Counter
from collections.abc import Iterable, Iterator
from types import FrameType
from typing import Any

from loopbook import frames

Facts = dict[str, Any]

LIBRARY = sysconfig.get_path("stdlib")

# What asyncio's callbacks are for, by the start of their qualified names.
PURPOSES = {
    "_set_result_unless_cancelled": "sleep",
    "Timeout._on_timeout": "timeout",
    "as_completed.<locals>._on_timeout": "timeout",
    "_AsCompletedIterator._handle_timeout": "timeout",
    "_run_until_complete_cb": "run",
    "gather.": "gather",
    "_wait.": "wait",
    "TaskGroup.": "group",
    "shield.": "shield",
    "as_completed.<locals>._on_completion": "as completed",
    "_AsCompletedIterator._handle_completion": "as completed",
}

# The waits on an object, by the class and the method that waits.
OBJECT_WAITS = {
    ("Lock", "acquire"): "lock",
    ("Semaphore", "acquire"): "permit",
    ("Event", "wait"): "event",
    ("Queue", "get"): "value",
    ("Queue", "put"): "room",
    ("Queue", "join"): "join",
    ("Condition", "wait"): "condition",
    ("Barrier", "wait"): "barrier",
}
UNTIL = {asyncio.ALL_COMPLETED: "all done", asyncio.FIRST_COMPLETED: "first done", asyncio.FIRST_EXCEPTION: "first error"}


def unwrapped(callback: Any) -> Any:
    while isinstance(callback, functools.partial):
        callback = callback.func
    return callback


def purpose_of(callback: Any) -> str:
    callback = unwrapped(callback)
    if not str(getattr(callback, "__module__", "")).startswith("asyncio."):
        return "function"
    name = getattr(callback, "__qualname__", "")
    if name.startswith(tuple(kind + "." for kind, _ in OBJECT_WAITS)):  # as in call_later(1, event.set)
        return "function"
    return next((purpose for start, purpose in PURPOSES.items() if name.startswith(start)), "library")


def stepped_task(callback: Any) -> Any:
    """The task of which callback runs a step, or None."""
    task = getattr(callback, "__self__", None)
    is_step = getattr(callback, "__name__", "task_wakeup") == "task_wakeup"
    return task if is_step and asyncio.isfuture(task) and hasattr(task, "get_coro") else None


def callers() -> Iterator[FrameType]:
    """The running frames that are not ours, innermost first, as far as the loop."""
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_code.co_name != "_run_once":
        if not frames.module_of(frame).startswith("loopbook"):
            yield frame
        frame = frame.f_back


def calling_object() -> object:
    """The object of asyncio's whose method has called us, if one has."""
    frame = next(callers(), None)
    return frame.f_locals.get("self") if frame and frames.in_asyncio(frame) else None


def suspended(task: Any) -> list[FrameType]:
    """The frames of a paused task, outermost first."""
    found, link = [], task.get_coro()
    while link is not None:
        prefix = next((p for p in ("cr", "gi", "ag") if hasattr(link, p + "_frame")), None)
        if prefix is None:  # a wrapper, as around an async generator's step, has no attribute for what it wraps
            link = next(
                (inner for inner in gc.get_referents(link) if hasattr(inner, "ag_frame") or hasattr(inner, "cr_frame")), None
            )
            continue
        if frame := getattr(link, prefix + "_frame"):
            found.append(frame)
        link = getattr(link, "gi_yieldfrom" if prefix == "gi" else prefix + "_await")
    return [frame for frame in found if not frames.module_of(frame).startswith("loopbook")]


def is_users(frame: FrameType) -> bool:
    return frames.in_cell(frame) or not frame.f_code.co_filename.startswith((LIBRARY, "<"))


def position(innermost_first: Iterable[FrameType]) -> Facts:
    for frame in filter(is_users, innermost_first):
        file, line = frame.f_code.co_filename, frame.f_lineno
        return {"File": file, "Line": line, "Func": frame.f_code.co_name, "Source": linecache.getline(file, line).rstrip()}
    return {}


def where_tasks_wait(loop: Any) -> list[str]:
    paused = asyncio.all_tasks(loop) - {asyncio.current_task(loop)}
    positions = [position(reversed(suspended(task))) for task in paused]
    places = Counter((at["File"], at["Line"], at["Source"].strip()) for at in positions if at)
    return [
        f"{'A task waits' if count == 1 else f'{count} tasks wait'} at {file}:{line}: {source}"
        for (file, line, source), count in sorted(places.items())
    ]


def variable_of(thing: object, places: Iterable[FrameType]) -> str:
    for frame in filter(is_users, places):
        for names in (frame.f_globals, frame.f_locals):
            if found := [name for name, value in list(names.items()) if value is thing and name not in ("_", "self")]:
                return found[0]
    return ""


def is_a(thing: object, kind: str) -> bool:
    return isinstance(thing, getattr(asyncio, kind, ()))


def wait_of(future: Any, stack: list[FrameType]) -> tuple[str, Any]:
    """The kind of a wait for future, and what it is on: an object, some futures, sleep's variables, or words."""
    if future is None:
        return "turn", None
    inside = stack[max((i + 1 for i, frame in enumerate(stack) if not frames.in_asyncio(frame)), default=0) :]
    for i, frame in enumerate(inside):
        function, names = frame.f_code.co_name, frame.f_locals
        owner = names.get("self")
        kind = next((kind for (cls, method), kind in OBJECT_WAITS.items() if method == function and is_a(owner, cls)), None)
        if kind and (kind != "condition" or i + 1 == len(inside)):  # a Condition's waiter may be taking its lock back
            return kind, owner
        if function == "sleep":
            return "sleep", names
        if function == "_wait" and "fs" in names:
            return UNTIL[names["return_when"]], list(names["fs"])
        if function == "_wait_for_one":
            return "as completed", list(owner._todo if owner else names.get("todo", ()))
        if is_a(owner, "TaskGroup"):
            return "group", list(names["self"]._tasks)
        if function == "_cancel_and_wait" or function == "wait_for" and "waiter" in names:  # the second is before 3.12
            future, inside = names["fut"], []
            break
    if hasattr(future, "get_coro"):
        return "task", [future]
    if hasattr(future, "_children"):
        return "gather", list(future._children)
    for callback, _ in future._callbacks or ():
        if getattr(callback, "__qualname__", "").startswith("shield."):
            cells = dict(zip(callback.__code__.co_freevars, callback.__closure__, strict=True))
            return "shield", [cells["inner"].cell_contents]
    if calls := [frame.f_code.co_name for frame in inside if frame.f_code.co_name not in ("wait_for", "to_thread")]:
        return "other", calls[0] + "()"
    return "future", future

"""Whose code a frame runs, and tracebacks that show only what the learner should read."""

from __future__ import annotations

import linecache
import re
import sys
import traceback
import warnings
from types import FrameType

_cells: set[str] = set()


def register(name: str, source: str) -> None:
    """Lets tracebacks, warnings and pictures quote the learner's source, which is in no file."""
    _cells.add(name)
    linecache.cache[name] = (len(source), None, [line + "\n" for line in source.split("\n")], name)


def in_cell(frame: FrameType) -> bool:
    return frame.f_code.co_filename in _cells


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def in_asyncio(frame: FrameType) -> bool:
    return module_of(frame).startswith("asyncio.")


def interruption() -> KeyboardInterrupt:
    """What Stop raises. A paused task is on no stack, so it notes where each one waits."""
    stop, events = KeyboardInterrupt(), sys.modules.get("asyncio.events")
    if loop := getattr(events, "_get_running_loop", lambda: None)():
        from loopbook.stacks import where_tasks_wait

        vars(stop)["_loopbook_waits"] = where_tasks_wait(loop)
    return stop


def report(error: BaseException, only_cells: bool = False) -> str:
    """Python's own traceback, less our frames, and those of the loop on its way to the learner's code."""
    whole = traceback.TracebackException.from_exception(error)
    parts = [whole]
    we_raised = isinstance(error, KeyboardInterrupt) or type(error).__name__ == "Deadlock"  # importing it would import asyncio
    while parts:
        part = parts.pop()
        stack = _up_to_our_work(part.stack) if we_raised else part.stack
        theirs = [frame for frame in stack if (frame.filename in _cells if only_cells else not _is_ours(frame))]
        in_cells = [i for i, frame in enumerate(theirs) if frame.filename in _cells]
        if not in_cells and isinstance(error, SyntaxError):
            theirs = []
        last = len(theirs) if we_raised or not in_cells else in_cells[-1]
        part.stack[:] = [frame for i, frame in enumerate(theirs) if i > last or not _is_plumbing(frame.filename)]
        parts += [other for other in (part.__cause__, part.__context__, *(getattr(part, "exceptions", None) or ())) if other]
    return "\n".join(["".join(whole.format()).rstrip(), *getattr(error, "_loopbook_waits", ())])


def hide_from_warnings() -> None:
    """A warning names whichever line is running, and that may be one of ours."""
    in_full = vars(warnings)["_formatwarnmsg_impl"]
    vars(warnings)["_formatwarnmsg_impl"] = lambda warning: re.sub(r"\A<(loopbook.*?|string)>:\d+: ", "", in_full(warning))


def _is_ours(frame: traceback.FrameSummary) -> bool:
    return frame.filename.startswith("<loopbook")


def _up_to_our_work(stack: list[traceback.FrameSummary]) -> list[traceback.FrameSummary]:
    """Stop may come in a library that we have called on the learner's behalf, as json in a print."""
    last = max((i for i, frame in enumerate(stack) if frame.filename in _cells), default=0)
    return stack[: next((i for i, frame in enumerate(stack) if i >= last and _is_ours(frame)), None)]


def _is_plumbing(path: str) -> bool:
    return path.replace("\\", "/").endswith(
        ("asyncio/runners.py", "asyncio/base_events.py", "asyncio/events.py", "/selectors.py")
    )


def summary(error: BaseException) -> str:
    """The error's type and the first line of its message."""
    try:
        message = str(error.msg if isinstance(error, SyntaxError) else error).partition("\n")[0]
    except Exception:
        message = ""
    return type(error).__name__ + (f": {message}" if message else "")


def quote_line(error: SyntaxError, source: str) -> None:
    """The compiler looks for the line of its error in a file, and finds none."""
    if error.text is None and error.lineno:
        error.text = source.split("\n")[error.lineno - 1]

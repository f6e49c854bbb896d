"""Runs the cells that the kernel sends, in one namespace."""

from __future__ import annotations

import ast
import builtins
import contextlib
import gc
import os
import signal
import sys
import warnings
from collections.abc import Coroutine
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any, BinaryIO

from loopbook import frames
from loopbook.link import Input, Link, Message, Output
from loopbook.tutorial import Tutorial

if TYPE_CHECKING:
    import asyncio

CO_COROUTINE = 0x80  # package inspect has it, and is slow to import
LAST_VALUE = "_loopbook_value"
MAX_TEXT = 4 << 20


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    link = Link(requests, replies)
    session = Session(link)
    link.tell("ready", Text=sys.version.split()[0], Path=sys.executable)
    while True:
        outcome = session.run(link.cells.get())
        if link.forked:  # a child of os.fork has come to the end of the cell
            os._exit(0)
        if "Error" in outcome:
            gc.collect()  # a coroutine that the failure left unstarted warns now, and not in some later cell
        link.tell("done", **outcome)


class Session:
    def __init__(self, link: Link) -> None:
        self.link, self.stdout, self.tutorial = link, Output(link, "stdout", 1), Tutorial(link)
        self.loop: asyncio.AbstractEventLoop | None = None  # of the cells that await at their top level
        self.own_main = sys.modules["__main__"]  # keeps the importer's globals alive
        main = sys.modules["__main__"] = ModuleType("__main__")
        self.names = vars(main)
        vars(builtins)["tutorial"] = self.tutorial
        sys.stdin, sys.stdout, sys.stderr = Input(link), self.stdout.as_text(), Output(link, "stderr", 2).as_text()
        vars(sys).update(__stdin__=sys.stdin, __stdout__=sys.stdout, __stderr__=sys.stderr)
        frames.hide_from_warnings()
        sys.argv[:] = [""]
        sys.path.insert(0, "")

    def run(self, cell: Message) -> Message:
        frames.register(cell["Name"], cell["Source"])
        self.names.pop("__warningregistry__", None)  # or a cell that is run again would not warn again
        self.tutorial.unwritten = False
        signal.signal(signal.SIGINT, self.link.on_stop)
        try:
            try:
                self.link.stoppable = True
                self.link.tell("started")
                value = self.evaluate(cell)
                if value is not None and not isinstance(value, Coroutine):  # a coroutine that is kept would not warn
                    vars(builtins)["_"] = value  # where Python's prompt keeps it, so that a cell's own `_` is safe
                return {} if value is None else {"Text": clipped(repr(value))}
            finally:
                self.link.stoppable = False
        except SystemExit as error:
            return {"Error": "SystemExit", "Text": f"sys.exit({'' if error.code is None else repr(error.code)})"}
        except BaseException as error:
            return {"Error": type(error).__name__, "Text": frames.summary(error), "Traceback": frames.report(error)[-MAX_TEXT:]}

    def evaluate(self, cell: Message) -> object:
        code, has_value = compile_cell(cell["Source"], cell["Name"])
        forget_spent_loop()
        with contextlib.ExitStack() as stack:
            if cell["Record"] or cell["Virtual"]:
                from loopbook.hooks import watching

                stack.enter_context(watching(self.link if cell["Record"] else None, self.stdout, cell["Virtual"]))
            result = eval(code, self.names)
            if code.co_flags & CO_COROUTINE:
                self.wait_for(result, fresh_loop=cell["Record"] or cell["Virtual"])
        return self.names.pop(LAST_VALUE) if has_value else None

    def wait_for(self, cell: Coroutine[Any, Any, None], fresh_loop: bool) -> None:
        import asyncio

        if fresh_loop:
            asyncio.run(cell)
            return
        if self.loop is None or self.loop.is_closed():
            self.loop = asyncio.new_event_loop()
        earlier = asyncio.all_tasks(self.loop)
        try:
            self.loop.run_until_complete(cell)
        except KeyboardInterrupt:
            # As in Go, Stop ends what this cell started.
            ours = asyncio.all_tasks(self.loop) - earlier
            for started in ours:
                started.cancel()
            if ours:
                self.loop.run_until_complete(asyncio.wait(ours))
            raise


def forget_spent_loop() -> None:
    """After asyncio.run or close, get_event_loop fails. Each cell should find it as a script does."""
    if "asyncio" in sys.modules:
        from loopbook.policy import current_loop

        state = current_loop()
        if (loop := state.get("_loop")) is None or loop.is_closed():
            state.clear()


def clipped(text: str) -> str:
    return text if len(text) <= MAX_TEXT else f"{text[:MAX_TEXT]}… ({len(text) - MAX_TEXT:,} more characters are left out)"


def compile_cell(source: str, name: str) -> tuple[CodeType, bool]:
    """Compiles a cell so that it keeps its last expression, and says whether it has one to show."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", SyntaxWarning)
        try:
            tree = ast.parse(source, name)
            last = tree.body[-1] if tree.body else None
            has_value = isinstance(last, ast.Expr) and not source.rstrip().endswith(";")
            if has_value and isinstance(last, ast.Expr):
                tree.body[-1] = ast.copy_location(ast.Assign([ast.Name(LAST_VALUE, ast.Store())], last.value), last)
            flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            return compile(ast.fix_missing_locations(tree), name, "exec", flags, dont_inherit=True), has_value
        except SyntaxError as error:
            frames.quote_line(error, source)
            raise

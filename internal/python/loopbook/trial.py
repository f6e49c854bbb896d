"""What the check of a Python exercise is written with. It follows Go's package trial, and reports in its form."""

from __future__ import annotations

import asyncio
import contextlib
import gc
import inspect
import io
import re
import sys
import time
import warnings
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NoReturn

from loopbook import frames, stacks
from loopbook.clock import Deadlock
from loopbook.hooks import replaced, watching


class Ended(SystemExit):
    """Leaves a check at its first failure. A task lets only SystemExit and KeyboardInterrupt out of its loop."""


@dataclass
class Outcome:
    value: Any = None
    error: BaseException | None = None
    lines: list[str] = field(default_factory=list)
    elapsed: float = 0  # on the virtual clock
    never_awaited: list[str] = field(default_factory=list)  # the names of the coroutines that were thrown away unstarted


class Trial:
    def __init__(self, steps: int) -> None:
        self.report: dict[str, Any] = {"Cases": 0, "Formats": {}}
        self.printed = io.StringIO()
        self._input = self._suspect = ""
        self._budget = self._steps_left = steps

    def say(self, text: str, *values: object) -> str:
        """Puts values for each %s of text. The report keeps both, from which the card is translated."""
        said = text % values if values else text
        self.report["Formats"][said] = [text, *map(str, values)]
        return said

    def case(self, description: str, *values: object) -> None:
        """Names the input that is tried next, with values for each %s."""
        self.report["Cases"] += 1
        self._input, self._suspect = self.say(description, *values), ""

    def suspect(self, symptom: object, cause: str) -> None:
        """Notes a likely cause, to be shown if this case then fails. The first wins."""
        if symptom and not self._suspect:
            self._suspect = cause

    def equal(self, what: str, got: object, want: object) -> None:
        if got == want:
            return
        difference: dict[str, Any] = {"Got": [repr(got)], "Want": [repr(want)]}
        if isinstance(got, list) and isinstance(want, list):
            at = next((i for i, (a, b) in enumerate(zip(got, want, strict=False)) if a != b), min(len(got), len(want)))
            difference = {"Got": list(map(repr, got)), "Want": list(map(repr, want)), "Lists": True, "At": at}
        self._end(Kind="equal", Words=what, Problem=self.say("Look at %s.", what), Difference=difference)

    def fail(self, problem: str, error: BaseException | None = None) -> NoReturn:
        """Fails the check, and shows the traceback of error."""
        self._end(
            Kind="panic" if error else "fail",
            Words=problem,
            Problem=problem,
            Detail=frames.report(error, only_cells=True) if error else "",
        )

    def run(self, main: Callable[[], Awaitable[Any]]) -> Outcome:
        """Awaits main() on a fresh loop with a virtual clock. An exception is returned, and a deadlock fails the check."""
        outcome = Outcome()

        async def timed() -> None:
            try:
                outcome.value = await main()
            finally:
                outcome.elapsed = asyncio.get_running_loop().time()

        with self._observed(outcome):
            asyncio.run(timed())
        return outcome

    def run_program(self, text: str) -> Outcome:
        """Runs the text of a whole program as a script, on a virtual clock. An exception is returned."""
        outcome, loops = Outcome(), []
        initialise = asyncio.BaseEventLoop.__init__

        def note(loop: asyncio.BaseEventLoop) -> None:
            initialise(loop)
            loops.append(loop)

        frames.register("program", text)
        with self._observed(outcome), replaced(asyncio.BaseEventLoop, "__init__", note):
            try:
                exec(compile(text, "program", "exec", dont_inherit=True), {"__name__": "__main__"})
            except SyntaxError as error:
                frames.quote_line(error, text)
                raise
        outcome.elapsed = sum(loop.time() for loop in loops)
        return outcome

    @contextlib.contextmanager
    def _observed(self, outcome: Outcome) -> Iterator[None]:
        before = self.printed.tell()
        try:
            with warnings.catch_warnings(record=True) as warned:
                warnings.simplefilter("always")
                yield
        except Deadlock as error:
            self._end(Kind="deadlock", Problem=self.say("Your answer deadlocked."), Detail=str(error))
        except (Exception, asyncio.CancelledError) as error:
            outcome.error = error
        if "Failure" in self.report:
            raise Ended
        frozen = (re.match(r"coroutine '(.*)' was never awaited", str(warning.message)) for warning in warned)
        outcome.never_awaited = [match[1].rpartition(".")[2] for match in frozen if match]
        outcome.lines = self.printed.getvalue()[before:].splitlines()

    def _end(self, **failure: Any) -> NoReturn:
        self.report.setdefault("Failure", {**failure, "Input": self._input, "Cause": self._suspect})
        raise Ended

    def step(self, frame: FrameType, event: str, _: object) -> Any:
        """Counts calls, and lines of the learner's, so that a slow machine gives the same verdict as a fast one."""
        self._steps_left -= 1
        if not frames.in_cell(frame):
            return None
        if self._steps_left < 0 and event == "line":
            self._suspect, where = "", stacks.position([frame])
            place = f"{where['File']}:{where['Line']}"
            problem = self.say(
                "Your answer was still running after %s steps, at %s, so the check gave up.", f"{self._budget:,}", place
            )
            self._end(Kind="endless", Problem=problem, Detail=where["Source"].strip())
        return self.step

    def sleep(self, seconds: float) -> None:
        """Takes the place of time.sleep: the loop's clock moves on, and no task runs meanwhile."""
        if clock := getattr(asyncio._get_running_loop(), "_loopbook_clock", None):
            clock.now += seconds


def attempt(source: str, steps: int, answers: tuple[object, ...]) -> dict[str, Any]:
    """Runs the function `check` of source on answers, muted and on a budget."""
    if asyncio._get_running_loop():
        raise RuntimeError("tutorial.Check runs event loops of its own, so its cell cannot also await at its top level")
    names: dict[str, Any] = {"__name__": "loopbook.check"}
    exec(compile(source, "<loopbook.check>", "exec", dont_inherit=True), names)
    trial, tracer = Trial(steps), sys.gettrace()
    with contextlib.ExitStack() as stack:
        for name, stream in {"stdin": io.StringIO(), "stdout": trial.printed, "stderr": io.StringIO()}.items():
            stack.enter_context(replaced(sys, name, stream))
        stack.enter_context(replaced(time, "sleep", trial.sleep))
        stack.enter_context(watching(None, None, virtual=True))
        stack.enter_context(warnings.catch_warnings())
        stack.callback(gc.collect)  # what the answer abandoned complains now, unheard, and not in a later cell
        stack.callback(sys.settrace, tracer)
        with contextlib.suppress(Ended):  # in the stack, it would keep the answer's frames alive until after that
            call_check(names["check"], trial, answers)
    funcs = [answer.__name__ for answer in answers if inspect.isfunction(answer)]
    return {**trial.report, "Funcs": funcs, "Printed": trial.printed.getvalue()[:10_000]}


def call_check(check: Callable[..., None], trial: Trial, answers: tuple[object, ...]) -> None:
    wanted = len(inspect.signature(check).parameters) - 1
    if len(answers) != wanted:
        trial.fail(
            trial.say("After the exercise's name, `tutorial.Check` needs %s more here, but was given %s.", wanted, len(answers))
        )
    try:
        sys.settrace(trial.step)
        check(trial, *answers)
    except (Ended, KeyboardInterrupt):
        raise
    except BaseException as error:
        trial.fail("Your answer raised an exception.", error)

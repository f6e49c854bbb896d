import inspect
from collections.abc import Callable, Generator
from typing import Any

from loopbook.trial import Trial


class Ask:
    def __init__(self, request: object) -> None:
        self.request = request

    def __await__(self) -> Generator[object, object, object]:
        return (yield self.request)


def check(trial: Trial, drive: Callable[[Any, Callable[[object], str]], object]) -> None:
    if inspect.iscoroutinefunction(drive):
        trial.fail("`drive` must be a plain `def`: it does the loop's job, so nothing awaits it.")
    for requests in (["tea"], ["tea", "milk", "sugar"], [], [None, "tea"]):
        trial.case("a coroutine that asks for %s", requests)
        drive_once(trial, drive, requests)


def drive_once(trial: Trial, drive: Callable[[Any, Callable[[object], str]], object], requests: Any) -> None:
    asked: list[object] = []
    heard: list[object] = []

    def answer(request: object) -> str:
        asked.append(request)
        return f"your {request}"

    async def order(request: object) -> None:
        heard.append(await Ask(request))

    async def guest() -> str:
        for request in requests:
            await order(request)
        return "thank you"

    try:
        result = drive(guest(), answer)
    except StopIteration as end:
        trial.suspect(
            end.value == "thank you", "A coroutine's `return` arrives as `StopIteration`. Catch it: its `value` is the result."
        )
        trial.fail("Your answer raised an exception.", end)
    trial.equal("the requests that were given to `answer`", asked, requests)
    trial.suspect(heard and set(heard) == {None}, "Each await returns what the next `send` is given, and that was always `None`.")
    trial.equal("what the awaits returned", heard, [f"your {request}" for request in requests])
    trial.equal("what `drive` returned", result, "thank you")

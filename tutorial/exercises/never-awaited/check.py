import asyncio
import inspect
from collections.abc import Awaitable, Callable
from typing import Any

from loopbook.trial import Trial

Job = Callable[[], Awaitable[bool]]


def check(trial: Trial, check_out: Callable[[Job, Job], Awaitable[Any]]) -> None:
    declined = ValueError("the card was declined")
    for seconds, error in [(2, None), (0, None), (1, declined)]:
        if error:
            trial.case("a card that is declined")
        else:
            trial.case("a charge that takes %s s", seconds)
        happened, run_error = check_out_once(trial, check_out, seconds, error)
        if run_error and run_error is not error:
            trial.suspect(
                not inspect.iscoroutinefunction(check_out) and "NoneType" in str(run_error),
                "A plain `def` cannot pause. Declare the function with `async def`.",
            )
            trial.fail("Your answer raised an exception.", run_error)
        trial.equal("what happened", happened, ["charging"] if error else ["charging", "charged", "shipping", "shipped"])


def check_out_once(
    trial: Trial, check_out: Callable[[Job, Job], Awaitable[Any]], seconds: int, error: Exception | None
) -> tuple[list[str], BaseException | None]:
    happened: list[str] = []
    built: list[Any] = []

    async def job(doing: str, done: str, seconds: int, error: Exception | None) -> bool:
        happened.append(doing)
        await asyncio.sleep(seconds)
        if error:
            raise error
        happened.append(done)
        return True  # the page does not say how success shows, so an answer may test it

    def build(*facts: Any) -> Awaitable[bool]:
        built.append(job(*facts))
        return built[-1]  # type: ignore[no-any-return]

    run = trial.run(
        lambda: check_out(lambda: build("charging", "charged", seconds, error), lambda: build("shipping", "shipped", 1, None))
    )
    frozen = [coroutine for coroutine in built if coroutine.cr_frame]
    trial.suspect(frozen and not run.error, "A coroutine was built by a call, and never awaited, so none of it ran.")
    return happened, run.error

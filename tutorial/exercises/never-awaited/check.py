import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from loopbook.trial import Trial

Job = Callable[[], Awaitable[None]]


def check(trial: Trial, check_out: Callable[[Job, Job], Awaitable[Any]]) -> None:
    declined = ValueError("the card was declined")
    for seconds, error in [(2, None), (0, None), (1, declined)]:
        if error:
            trial.case("a card that is declined")
        else:
            trial.case("a charge that takes %s s", seconds)
        happened, run_error = check_out_once(trial, check_out, seconds, error)
        if run_error and run_error is not error:
            trial.fail("Your answer raised an exception.", run_error)
        trial.equal("what happened", happened, ["charging"] if error else ["charging", "charged", "shipping", "shipped"])
        trial.equal("the exception that came out", run_error, error)


def check_out_once(
    trial: Trial, check_out: Callable[[Job, Job], Awaitable[Any]], seconds: int, error: Exception | None
) -> tuple[list[str], BaseException | None]:
    happened: list[str] = []
    built: list[Any] = []

    async def job(doing: str, done: str, seconds: int, error: Exception | None) -> None:
        happened.append(doing)
        await asyncio.sleep(seconds)
        if error:
            raise error
        happened.append(done)

    def build(*facts: Any) -> Awaitable[None]:
        built.append(job(*facts))
        return built[-1]  # type: ignore[no-any-return]

    run = trial.run(
        lambda: check_out(lambda: build("charging", "charged", seconds, error), lambda: build("shipping", "shipped", 1, None))
    )
    frozen = [coroutine for coroutine in built if coroutine.cr_frame]
    trial.suspect(frozen and not run.error, "A coroutine was built by a call, and never awaited, so none of it ran.")
    return happened, run.error

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from typing import Any

from loopbook.trial import Trial

NAMES = ["flight", "hotel", "car"]


class Workflow:
    def __init__(self, waits: tuple[int, ...]) -> None:
        self.waits, self.ids, self.connections = list(waits), 0, 0
        self.connected: set[object] = set()
        self.late = self.worked_early = False
        self.works = 0

    def next_id(self) -> int:
        self.late |= asyncio.current_task() in self.connected
        self.ids += 1
        return self.ids

    async def connect(self) -> None:
        self.connections += 1
        await asyncio.sleep(self.waits[(self.connections - 1) % len(self.waits)])
        self.connected.add(asyncio.current_task())


def check(trial: Trial, step: Callable[[Any], Any]) -> None:
    @step
    async def book(step_id: int, what: str) -> tuple[str, int]:
        workflow.works += 1
        workflow.worked_early |= workflow.works > len(workflow.connected)
        await asyncio.sleep(1)
        return what, step_id

    if book is None:
        trial.fail("`step` returned nothing. It must return the function to use in place of `work`.")

    async def trip(workflow: Workflow) -> Any:
        bookings: list[Awaitable[Any]] = [book(workflow, name) for name in NAMES]
        return await asyncio.gather(*bookings)

    for waits in itertools.permutations([1, 2, 3]):
        trial.case("connections that take %s s", list(waits))
        workflow = Workflow(waits)
        run = trial.run(lambda: trip(workflow))  # noqa: B023
        if run.error:
            trial.fail("Your answer raised an exception.", run.error)
        want = [(name, number) for number, name in enumerate(NAMES, 1)]
        trial.suspect(
            run.never_awaited or any(map(asyncio.iscoroutine, run.value)),
            "A coroutine was built by a call, and never awaited, so none of it ran.",
        )
        trial.suspect(workflow.ids > len(NAMES), "A step takes more than one ID.")
        trial.suspect(
            workflow.late and waits != (1, 2, 3) and run.value != want,
            "The ID is taken after an await, when the fastest connection comes first.",
        )
        trial.equal("each step's result, with its ID", run.value, want)
        trial.equal("how many steps had connected", len(workflow.connected), len(NAMES))
        if workflow.worked_early:
            trial.fail("A step began its work before it had connected.")
        trial.equal("how many seconds it took to connect and then work", run.elapsed, 4.0)

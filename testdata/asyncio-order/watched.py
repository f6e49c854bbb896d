"""Plays a scenario by plain asyncio.run, for a %%python cell to record. It needs CPython 3.13 or later."""

from __future__ import annotations

import asyncio
import json
from typing import Any
from unittest import mock

import extended

all_tasks = asyncio.all_tasks


def oldest_first(loop: asyncio.AbstractEventLoop) -> list[asyncio.Task[Any]]:
    return sorted(all_tasks(loop), key=lambda task: int(task.get_name().removeprefix("Task-")))


def play(body: str, logs_ending: bool) -> None:
    """Runs the main task's body, which is JSON, and prints the lines that it logs."""
    runs: list[extended.Run] = []

    async def main() -> None:
        loop = asyncio.get_running_loop()
        loop.set_exception_handler(lambda *_: None)
        runs.append(extended.Run(loop))
        await runs[0].body(json.loads(body))

    with mock.patch("asyncio.tasks.all_tasks", oldest_first):
        try:
            asyncio.run(main())
            result = "ok"
        except asyncio.CancelledError:
            result = "cancelled"
        except RuntimeError as error:
            result = type(error).__name__.lower()
    if logs_ending:
        runs[0].log(f"run:{result}")
    print("\n".join(runs[0].lines))

#!/usr/bin/env python3
"""Like oracle.py, for the parts of asyncio that it leaves out.

    extended.py SEED COUNT > extended.jsonl        (CPython 3.13)

README.md beside this file describes the operations.
"""

from __future__ import annotations

import asyncio
import contextvars
import json
import random
import sys
import warnings
from collections.abc import Iterator
from typing import Any
from unittest import mock

import oracle
from oracle import Body, Failed, Op, Stuck

TIERS = {
    "futures": ["future_wait", "future_resolve", "future_fail", "future_cancel", "on_done", "as_completed", "collect"],
    "callbacks": ["callback", "timer", "timer_cancel", "local_set", "local_get"],
    "queues": ["put", "get", "try_put", "try_get", "task_done", "queue_join", "event_clear"],
    "cancelling": ["finally", "cancel_self", "uncancel", "state", "no_time", "group_spawn", "group", "wait_for"],
    "ending": ["finally", "callback", "event_wait"],
    "shutdown": ["put", "put", "get", "get", "try_put", "task_done", "queue_join", "shutdown", "crowd", "value_for"],
    "conditions": ["condition_wait", "condition_until", "notify", "notify", "notify_all", "crowd"],
    "barriers": ["barrier", "barrier", "barrier", "barrier_state", "barrier_reset", "barrier_abort", "crowd"],
}
# What a callback can do, having no task to wait on.
INSTANT = ["log", "spawn", "cancel", "callback", "timer", "timer_cancel", "event_set", "future_resolve", "try_put"]
GRACE_SECONDS = 60

LOCAL = contextvars.ContextVar("local", default="unset")


class Run(oracle.Run):
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__()
        self.loop = loop
        self.futures: list[asyncio.Future[str]] = [loop.create_future() for _ in range(2)]
        self.timer: asyncio.TimerHandle | None = None
        self.unfinished = 0
        self.refused = False
        self.condition = asyncio.Condition(self.lock)
        self.notices = 0
        self.barrier = asyncio.Barrier(3)
        self.shut = False

    def log(self, text: str) -> None:
        self.lines.append(f"{self.loop.time():.0f} {text}")

    def at_once(self, body: Body) -> None:
        next(self.body(body).__await__(), None)

    async def valued(self, body: Body, value: str) -> str:
        await self.body(body)
        return value

    async def step(self, op: Op) -> None:
        try:
            await self.extended_step(op)
        except asyncio.QueueShutDown:
            self.log("shut down")
        except asyncio.BrokenBarrierError:
            self.log("broken")

    async def extended_step(self, op: Op) -> None:
        match op:
            case ["future_wait", i]:
                self.log(f"got {await self.futures[i]}")
            case ["future_resolve", i, text]:
                if not self.futures[i].done():
                    self.futures[i].set_result(text)
            case ["future_fail", i]:
                if not self.futures[i].done():
                    self.futures[i].set_exception(Failed())
            case ["future_cancel", i]:
                self.futures[i].cancel()
            case ["on_done", name, text]:
                self.tasks[name].add_done_callback(lambda _: self.log(text))
            case ["as_completed", names, body]:
                async for task in in_order_as_completed([self.tasks[name] for name in names]):
                    self.log(f"arrived {next(name for name in names if self.tasks[name] is task)}")
                    await self.body(body)
            case ["collect", bodies]:
                values = await asyncio.gather(*(self.valued(body, str(i)) for i, body in enumerate(bodies)))
                self.log(f"collected {''.join(values)}")
            case ["callback", body]:
                self.loop.call_soon(self.at_once, body)
            case ["timer", seconds, body]:
                self.timer = self.loop.call_later(seconds, self.at_once, body)
            case ["timer_cancel"]:
                if self.timer:
                    self.timer.cancel()
            case ["local_set", text]:
                LOCAL.set(text)
            case ["local_get"]:
                self.log(f"local {LOCAL.get()}")
            case ["try_put", text]:
                room = not self.queue.full() and not self.shut
                self.log(f"room {room}".lower())
                if room:
                    self.queue.put_nowait(text)
            case ["try_get"]:
                if not self.queue.empty():
                    self.log(f"got {self.queue.get_nowait()}")
                    self.unfinished += 1
            case ["get"]:
                await super().step(op)
                self.unfinished += 1
            case ["task_done"]:
                if self.unfinished:
                    self.unfinished -= 1
                    self.queue.task_done()
            case ["queue_join"]:
                await self.queue.join()
            case ["event_clear"]:
                self.event.clear()
            case ["finally", body, cleanup]:
                try:
                    await self.body(body)
                except GeneratorExit:
                    raise
                except BaseException:
                    await self.body(cleanup)
                    raise
                await self.body(cleanup)
            case ["cancel_self"]:
                current().cancel()
            case ["uncancel"]:
                self.log(f"cancelling {current().uncancel()}")
            case ["state", name]:
                task = self.tasks[name]
                self.log(f"{name} {task.done()} {task.cancelled()} {task.cancelling()}".lower())
            case ["group_spawn", pairs]:
                await self.staggered_group(pairs)
            case ["shutdown", immediate]:
                self.shut = True
                self.queue.shutdown(immediate)
            case ["value_for", seconds, body]:
                self.log(f"got {await asyncio.wait_for(self.valued(body, 'value'), seconds)}")
            case ["condition_wait", body]:
                async with self.condition:
                    await self.condition.wait()
                    await self.body(body)
            case ["condition_until", more]:
                wanted = self.notices + more
                async with self.condition:
                    await self.condition.wait_for(lambda: self.notices >= wanted)
            case ["notify", count, body]:
                async with self.condition:
                    self.notices += 1
                    self.condition.notify(count)
                    await self.body(body)
            case ["notify_all"]:
                async with self.condition:
                    self.notices += 1
                    self.condition.notify_all()
            case ["barrier"]:
                self.log(f"passed {await self.barrier.wait()}")
            case ["barrier_state"]:
                self.log(f"barrier {self.barrier.n_waiting} {self.barrier.broken}".lower())
            case ["barrier_reset"]:
                await self.barrier.reset()
            case ["barrier_abort"]:
                await self.barrier.abort()
            case _:
                await super().step(op)

    async def staggered_group(self, pairs: list[list[Body]]) -> None:
        group = asyncio.TaskGroup()
        group._tasks = oracle.OrderedSet()  # type: ignore[attr-defined]
        async with group:
            for child, between in pairs:
                if group._aborting:  # type: ignore[attr-defined]
                    self.refused = True  # where loop cancels the new task
                    return
                group.create_task(self.body(child))
                await self.body(between)


def current() -> asyncio.Task[Any]:
    task = asyncio.current_task()
    assert task
    return task


def in_order_as_completed(tasks: list[asyncio.Task[None]]) -> Any:
    """as_completed, with tasks that have finished already in the order given, not in hash order."""
    arrivals: Any = asyncio.as_completed([])
    arrivals._todo, arrivals._todo_left = set(tasks), len(tasks)
    for task in tasks:
        task.add_done_callback(arrivals._handle_completion)
    return arrivals


def trace(program: Body, settles: bool) -> list[str]:
    """Runs program as asyncio.run does, leftovers and all."""
    created: list[asyncio.Task[Any]] = []

    def create_task(loop: asyncio.AbstractEventLoop, coro: Any, **kwargs: Any) -> asyncio.Task[Any]:
        created.append(asyncio.Task(coro, loop=loop, **kwargs))
        return created[-1]

    def oldest_first(_: object = None) -> list[asyncio.Task[Any]]:
        return [task for task in created if not task.done()]

    async def main() -> None:
        await run.step(["try", "main", program])
        if settles:
            await run.step(["try", "settled", [["sleep", oracle.SETTLE_SECONDS]]])

    loop = oracle.VirtualLoop()
    loop.set_task_factory(create_task)
    loop.set_exception_handler(lambda *_: None)
    run = Run(loop)
    with mock.patch("asyncio.tasks.all_tasks", oldest_first), asyncio.Runner(loop_factory=lambda: loop) as runner:
        try:
            runner.run(main())
            result = "ok"
        except asyncio.CancelledError:
            result = "cancelled"
        except Stuck:
            if settles:
                raise
            result = "deadlock"
        ended = loop.time()
    # loop goes on to cancel what asyncio abandons, and limits the time for cleaning up.
    if run.refused or oldest_first() or loop.time() > ended + GRACE_SECONDS:
        raise Stuck
    run.log(f"run:{result}")
    return list(run.lines)


class Writer(oracle.Writer):
    def __init__(self, rng: random.Random, kinds: list[str], own: list[str], earlier: list[str]) -> None:
        super().__init__(rng, kinds)
        self.own, self.extras = own, own * 4 + earlier

    def op(self, depth: int, names: list[str]) -> Op:
        if self.rng.random() < 0.5:
            return super().op(depth, names)
        return self.extra(self.rng.choice(self.extras), depth, names)

    def contender(self, names: list[str]) -> Body:
        """One of several tasks that use the tier's primitive at about the same time, and that a timeout may cancel."""
        rng = self.rng
        ops: Body = []
        for _ in range(rng.randint(1, 3)):
            ops += [["sleep", rng.choice([0, 0, 1])]] * rng.randint(0, 1)
            ops += [self.extra(rng.choice(self.own), 0, names), ["log", self.label("L")]]
        return [["try", self.label("c"), [["wait_for", rng.randint(1, 3), ops]]]]

    def extra(self, kind: str, depth: int, names: list[str]) -> Op:
        rng = self.rng

        def body() -> Body:
            return self.body(depth - 1, names)

        def instant() -> Body:
            return [["log", self.label("cb")], self.extra(rng.choice(INSTANT), depth - 1, names)]

        match kind:
            case "future_wait" | "future_fail" | "future_cancel":
                return [kind, rng.randrange(2)]
            case "future_resolve":
                return [kind, rng.randrange(2), self.label("v")]
            case "local_set" | "put" | "try_put":
                return [kind, self.label("v")]
            case "timer_cancel" | "local_get" | "get" | "try_get" | "task_done" | "queue_join":
                return [kind]
            case "event_set" | "event_clear" | "event_wait" | "cancel_self" | "uncancel":
                return [kind]
            case "notify_all" | "barrier" | "barrier_state" | "barrier_reset" | "barrier_abort":
                return [kind]
            case "shutdown":
                return [kind, rng.random() < 0.5]
            case "condition_wait":
                return [kind, self.body(0, names, 0, 1)]
            case "condition_until":
                return [kind, rng.randint(0, 2)]
            case "notify":
                return [kind, rng.randint(0, 2), self.body(0, names, 0, 1)]
            case "value_for" if depth:
                return [kind, rng.randint(0, 2), body()]
            case "crowd" if depth:
                return ["gather_all", [self.contender(names) for _ in range(rng.randint(3, 6))]]
            case "state" | "cancel" if names:
                return [kind, rng.choice(names)]
            case "on_done" if names:
                return [kind, rng.choice(names), self.label("v")]
            case "as_completed" if names and depth:
                return [kind, rng.sample(names, rng.randint(1, len(names))), self.body(0, names, 0, 1)]
            case "callback" if depth:
                return [kind, instant()]
            case "timer" if depth:
                return [kind, rng.randint(0, 2), instant()]
            case "spawn" if depth:
                return [kind, self.label("t"), [["local_get"], *body()]]
            case "collect" if depth:
                return [kind, [body() for _ in range(rng.randint(0, 3))]]
            case "finally" if depth:
                return [kind, body(), body()]
            case "no_time" if depth:
                return ["wait_for", 0, body()]
            case "wait_for" if depth:
                return [kind, 1, body()]
            case "group" if depth:
                return [kind, [body(), body()], body()]
            case "group_spawn" if depth:
                return [kind, [[body(), body()] for _ in range(rng.randint(1, 3))]]
        return ["log", self.label("v")]


def scenarios(seed: int, count: int) -> Iterator[dict[str, Any]]:
    """The same number for each tier. Each uses all of oracle.py's operations, and now and then the tiers before it."""
    rng = random.Random(seed)
    basics = [kind for kinds in oracle.TIERS.values() for kind in kinds]
    earlier: list[str] = []
    found = 0
    for position, (tier, added) in enumerate(TIERS.items(), start=1):
        while found < count * position // len(TIERS):
            program = Writer(rng, basics, added, earlier).program()
            try:
                lines = trace(program, settles=tier != "ending")
            except Stuck:
                continue
            if len(lines) >= 20:
                yield {"id": f"x{seed}-{found}", "tier": tier, "program": program, "trace": lines}
                found += 1
        earlier += added


if __name__ == "__main__":
    sys.unraisablehook = lambda _: None  # discarded programs leave suspended coroutines behind
    warnings.simplefilter("ignore", RuntimeWarning)
    for scenario in scenarios(int(sys.argv[1]), int(sys.argv[2])):
        print(json.dumps(scenario, separators=(",", ":")))

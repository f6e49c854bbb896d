"""Time one workload of the loop's benchmarks on asyncio or on uvloop, and print its best CPU time in seconds.

python3 peer.py asyncio|uvloop TASKS SLEEPS NANOSECONDS RUNS
"""

import asyncio
import importlib
import sys
import time


async def worker(sleeps: int, seconds: float) -> None:
    for _ in range(sleeps):
        await asyncio.sleep(seconds)


async def main(tasks: int, sleeps: int, seconds: float) -> None:
    await asyncio.gather(*(worker(sleeps, seconds) for _ in range(tasks)))


def best_time(peer: str, tasks: int, sleeps: int, nanoseconds: int, runs: int) -> float:
    run = importlib.import_module(peer).run
    times = []
    for _ in range(runs):
        began = time.process_time()
        run(main(tasks, sleeps, nanoseconds / 1e9))
        times.append(time.process_time() - began)
    return min(times)


if __name__ == "__main__":
    print(best_time(sys.argv[1], *map(int, sys.argv[2:])))

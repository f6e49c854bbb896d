# Feedback: Likely cause: A coroutine was built by a call, and never awaited
program = """
import asyncio

async def cook(dish, seconds):
    print(dish, "on")
    asyncio.sleep(seconds)
    print(dish, "done")

async def breakfast():
    return await asyncio.gather(cook("eggs", 4), cook("toast", 1))

if __name__ == "__main__":
    asyncio.run(breakfast())
"""

tutorial.Check("two-mistakes", program)

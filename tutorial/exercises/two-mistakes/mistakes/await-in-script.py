# Feedback: Likely cause: A script can
program = """
import asyncio

async def cook(dish, seconds):
    print(dish, "on")
    await asyncio.sleep(seconds)
    print(dish, "done")

await asyncio.gather(cook("eggs", 4), cook("toast", 1))
"""

tutorial.Check("two-mistakes", program)

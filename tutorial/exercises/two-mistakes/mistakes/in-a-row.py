# Feedback: Look at what it printed
program = """
import asyncio

async def cook(dish, seconds):
    print(dish, "on")
    await asyncio.sleep(seconds)
    print(dish, "done")

async def main():
    await cook("eggs", 4)
    await cook("toast", 1)

asyncio.run(main())
"""

tutorial.Check("two-mistakes", program)

program = """
import asyncio

async def cook(dish, seconds):
    print(dish, "on")
    await asyncio.sleep(seconds)
    print(dish, "done")

async def main():
    for task in [asyncio.create_task(cook(*order)) for order in [("eggs", 4), ("toast", 1)]]:
        await task

asyncio.run(main())
"""

tutorial.Check("two-mistakes", program)

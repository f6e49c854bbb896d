program = """
import asyncio

async def cook(dish, seconds):
    print(dish, "on")
    await asyncio.sleep(seconds)
    print(dish, "done")

async def main():
    await asyncio.wait([asyncio.create_task(cook("eggs", 4)), asyncio.create_task(cook("toast", 1))])

asyncio.run(main())
"""

tutorial.Check("two-mistakes", program)

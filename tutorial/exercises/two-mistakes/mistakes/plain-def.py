# Feedback: Likely cause: A plain `def` cannot pause
program = """
import asyncio

def cook(dish, seconds):
    print(dish, "on")
    await asyncio.sleep(seconds)
    print(dish, "done")

async def main():
    await asyncio.gather(cook("eggs", 4), cook("toast", 1))

asyncio.run(main())
"""

tutorial.Check("two-mistakes", program)

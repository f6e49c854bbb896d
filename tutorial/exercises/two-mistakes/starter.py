program = """
import asyncio

def cook(dish, seconds):
    print(dish, "on")
    await asyncio.sleep(seconds)
    print(dish, "done")

asyncio.run(asyncio.gather(cook("eggs", 4), cook("toast", 1)))
"""

tutorial.ToDo()
tutorial.Check("two-mistakes", program)

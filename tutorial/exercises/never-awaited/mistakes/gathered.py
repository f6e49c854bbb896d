# Feedback: Look at what happened
import asyncio


async def check_out(charge, ship):
    await asyncio.gather(charge(), ship())


tutorial.Check("never-awaited", check_out)

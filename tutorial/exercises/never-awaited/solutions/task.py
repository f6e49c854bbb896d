import asyncio


async def check_out(charge, ship):
    await asyncio.create_task(charge())
    await ship()


tutorial.Check("never-awaited", check_out)

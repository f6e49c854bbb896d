# Feedback: Likely cause: A coroutine was built by a call, and never awaited
async def check_out(charge, ship):
    charge()
    await ship()


tutorial.Check("never-awaited", check_out)

# Feedback: Your answer raised an exception
async def check_out(charge, ship):
    await charge
    await ship()


tutorial.Check("never-awaited", check_out)

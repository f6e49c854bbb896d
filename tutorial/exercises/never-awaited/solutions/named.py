async def check_out(charge, ship):
    payment = charge()
    await payment
    return await ship()


tutorial.Check("never-awaited", check_out)

async def check_out(charge, ship):
    tutorial.ToDo()
    charge()
    await ship()


tutorial.Check("never-awaited", check_out)

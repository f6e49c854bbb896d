async def check_out(charge, ship):
    for job in (charge, ship):
        await job()


tutorial.Check("never-awaited", check_out)

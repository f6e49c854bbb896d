async def check_out(charge, ship):
    try:
        paid = await charge()
    except ValueError:
        return
    if paid:
        await ship()


tutorial.Check("never-awaited", check_out)

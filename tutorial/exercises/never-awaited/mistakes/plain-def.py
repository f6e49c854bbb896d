# Feedback: Likely cause: A plain `def` cannot pause
def check_out(charge, ship):
    charge()
    ship()


tutorial.Check("never-awaited", check_out)

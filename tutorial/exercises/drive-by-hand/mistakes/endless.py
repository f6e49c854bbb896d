# Feedback: still running after
def drive(coroutine, answer):
    while True:
        answer("tea")


tutorial.Check("drive-by-hand", drive)

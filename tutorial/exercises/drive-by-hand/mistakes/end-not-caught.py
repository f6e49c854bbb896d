# Feedback: Likely cause: A coroutine's `return` arrives as
def drive(coroutine, answer):
    reply = None
    while True:
        reply = answer(coroutine.send(reply))


tutorial.Check("drive-by-hand", drive)

# Feedback: Likely cause: Each await returns what the next
def drive(coroutine, answer):
    while True:
        try:
            answer(coroutine.send(None))
        except StopIteration as end:
            return end.value


tutorial.Check("drive-by-hand", drive)

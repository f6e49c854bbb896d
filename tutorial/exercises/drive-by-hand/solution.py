def drive(coroutine, answer):
    reply = None
    while True:
        try:
            request = coroutine.send(reply)
        except StopIteration as end:
            return end.value
        reply = answer(request)


tutorial.Check("drive-by-hand", drive)

def drive(coroutine, answer):
    try:
        request = coroutine.send(None)
        while True:
            request = coroutine.send(answer(request))
    except StopIteration as end:
        return end.value


tutorial.Check("drive-by-hand", drive)

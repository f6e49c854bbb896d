def drive(coroutine, answer, reply=None):
    try:
        request = coroutine.send(reply)
    except StopIteration as end:
        return end.value
    return drive(coroutine, answer, answer(request))


tutorial.Check("drive-by-hand", drive)

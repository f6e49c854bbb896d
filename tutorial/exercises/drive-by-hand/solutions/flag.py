def drive(coroutine, answer):
    done, value = False, None
    while not done:
        try:
            value = answer(coroutine.send(value))
        except StopIteration as end:
            done, value = True, end.value
    return value


tutorial.Check("drive-by-hand", drive)

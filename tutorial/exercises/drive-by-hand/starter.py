def drive(coroutine, answer):
    tutorial.ToDo()
    request = coroutine.send(None)


tutorial.Check("drive-by-hand", drive)

# Feedback: must be a plain
async def drive(coroutine, answer):
    return await coroutine


tutorial.Check("drive-by-hand", drive)

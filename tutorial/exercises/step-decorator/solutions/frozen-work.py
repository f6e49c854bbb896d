def step(work):
    async def wrapper(workflow, what):
        frozen = work(workflow.next_id(), what)
        await workflow.connect()
        return await frozen

    return wrapper


tutorial.Check("step-decorator", step)

def step(work):
    async def wrapper(workflow, what):
        tutorial.ToDo()
        await workflow.connect()
        return await work(workflow.next_id(), what)

    return wrapper


tutorial.Check("step-decorator", step)

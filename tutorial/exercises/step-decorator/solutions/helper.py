def step(work):
    async def rest(workflow, step_id, what):
        await workflow.connect()
        return await work(step_id, what)

    async def wrapper(workflow, what):
        return await rest(workflow, workflow.next_id(), what)

    return wrapper


tutorial.Check("step-decorator", step)

# Feedback: Likely cause: A step takes more than one ID
def step(work):
    async def wrapper(workflow, what):
        workflow.next_id()
        await workflow.connect()
        return await work(workflow.next_id(), what)

    return wrapper


tutorial.Check("step-decorator", step)

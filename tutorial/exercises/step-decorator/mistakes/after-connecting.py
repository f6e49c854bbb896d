# Feedback: Likely cause: The ID is taken after an await
def step(work):
    async def wrapper(workflow, what):
        await workflow.connect()
        step_id = workflow.next_id()
        return await work(step_id, what)

    return wrapper


tutorial.Check("step-decorator", step)

# Feedback: returned nothing
def step(work):
    async def wrapper(workflow, what):
        step_id = workflow.next_id()
        await workflow.connect()
        return await work(step_id, what)


tutorial.Check("step-decorator", step)

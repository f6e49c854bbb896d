# Feedback: how many steps had connected
def step(work):
    async def wrapper(workflow, what):
        return await work(workflow.next_id(), what)

    return wrapper


tutorial.Check("step-decorator", step)

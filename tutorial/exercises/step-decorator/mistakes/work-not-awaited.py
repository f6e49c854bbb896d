# Feedback: Likely cause: A coroutine was built by a call, and never awaited
def step(work):
    async def wrapper(workflow, what):
        step_id = workflow.next_id()
        await workflow.connect()
        return work(step_id, what)

    return wrapper


tutorial.Check("step-decorator", step)

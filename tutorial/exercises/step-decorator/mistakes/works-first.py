# Feedback: began its work before it had connected
def step(work):
    async def wrapper(workflow, what):
        result = await work(workflow.next_id(), what)
        await workflow.connect()
        return result

    return wrapper


tutorial.Check("step-decorator", step)

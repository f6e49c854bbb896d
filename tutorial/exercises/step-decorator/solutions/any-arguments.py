def step(work):
    async def wrapper(workflow, *args, **options):
        step_id = workflow.next_id()
        await workflow.connect()
        return await work(step_id, *args, **options)

    return wrapper


tutorial.Check("step-decorator", step)

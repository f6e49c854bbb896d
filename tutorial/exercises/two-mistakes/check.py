from loopbook.trial import Trial


def check(trial: Trial, program: str) -> None:
    if not isinstance(program, str):
        trial.fail("Hand in the program's text, in its triple quotes.")
    run = trial.run_program(program)
    if run.error:
        message = str(run.error)
        trial.suspect(
            "'await' outside async function" in message, "A plain `def` cannot pause. Declare the function with `async def`."
        )
        trial.suspect("'await' outside function" in message, "A script can `await` only inside an `async def`.")
        # What Python says of it depends on its version.
        trial.suspect(
            "_GatheringFuture" in message
            or "no current event loop" in message
            or "a Future" in message
            and "run(asyncio.gather" in program,
            "The program asks for an event loop, as `gather` does, before `asyncio.run` has started one.",
        )
        trial.fail("Python did not run the program to its end.", run.error)
    trial.equal("what it printed", run.lines, ["eggs on", "toast on", "toast done", "eggs done"])
    trial.equal("how many seconds it took", run.elapsed, 4.0)

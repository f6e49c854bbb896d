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
    trial.suspect(run.never_awaited, "A coroutine was built by a call, and never awaited, so none of it ran.")
    want = ["eggs on", "toast on", "toast done", "eggs done"]
    about_dishes = [line for line in run.lines if line in want]
    if sorted(about_dishes[:2]) + about_dishes[2:] != want:  # either may go on first, and the program may print more
        trial.equal("what it printed", run.lines, want)
    trial.equal("how many seconds it took", run.elapsed, 4.0)

"""The name `tutorial` in a Python cell. Its functions are spelled as in Go, so that one card serves both."""

from __future__ import annotations

from loopbook.link import Link


class Tutorial:
    def __init__(self, link: Link) -> None:
        self.unwritten = False  # the cell has called ToDo
        self._link = link

    def ToDo(self) -> None:
        """Marks an answer as not yet written."""
        self.unwritten = True

    def Check(self, exercise: str, *answers: object) -> None:
        """Tries an answer, and shows what was found."""
        from loopbook.trial import attempt

        if check := self._link.ask("check", Exercise=str(exercise)):
            report = attempt(check["Source"], check["Steps"], answers)
            self._link.ask("verdict", Exercise=exercise, Report=report, Unwritten=self.unwritten)
        self.unwritten = False

    def Hint(self, exercise: str) -> None:
        """Shows one more hint at each call."""
        self._help("Hint", exercise)

    def Solution(self, exercise: str) -> None:
        """Shows an answer, without passing the exercise."""
        self._help("Solution", exercise)

    def Starter(self, exercise: str) -> None:
        """Shows the exercise's cell as it first was."""
        self._help("Starter", exercise)

    def Progress(self, *notebooks: str) -> None:
        """Shows what is passed and what is left."""
        self._help("Progress", " ".join(notebooks))

    def _help(self, function: str, exercise: str) -> None:
        self._link.ask("help", Text=function, Exercise=str(exercise))

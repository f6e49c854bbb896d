"""A learner who skips a cell is told which one to run."""

import json
from pathlib import Path

from jupyter_client.manager import run_kernel

COURSE = Path(__file__).parent.parent / "notebooks"


def traceback_of(client, source):
    client.execute(source)
    return "\n".join(client.get_shell_msg(timeout=120)["content"].get("traceback", []))


def test_the_error_names_the_cell_of_the_saved_notebook(monkeypatch):
    monkeypatch.setenv("JPY_SESSION_NAME", str(COURSE / "01-event-loop.ipynb"))
    with run_kernel(kernel_name="loopbook") as client:
        assert "For Task, first run the cell under “Part 1: the task”" in traceback_of(client, "var mine *Task")
        traceback_of(client, "type EventLoop struct{}")
        assert "func (l *EventLoop) RunUntil(" in traceback_of(client, "new(EventLoop).RunUntil(nil)")
        assert "first run" not in traceback_of(client, "mistyped")


def test_a_cell_of_the_course_is_known_without_a_server():
    cells = json.loads((COURSE / "01-event-loop.ipynb").read_text(encoding="utf-8"))["cells"]
    source = next("".join(cell["source"]) for cell in cells if cell["id"] == "ping-pong-loop")
    with run_kernel(kernel_name="loopbook") as client:
        assert "func ping(t *loop.Task) error {" in traceback_of(client, source)

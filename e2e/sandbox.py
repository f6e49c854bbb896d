"""A scratch home for Jupyter and Loopbook, so that tests leave the user's alone."""

from __future__ import annotations

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import nbformat

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("LOOPBOOK", ROOT / "bin" / "loopbook")).resolve()
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
PATIENCE = 120  # seconds; only a failing test waits this long

PART_2 = ROOT / "notebooks" / "01-event-loop.ipynb"
PING_PONG_CELLS = ("ping-pong-toy", "ping-pong-loop")
PING_PONG = "Start ping\nStart pong\nEnd pong\nEnd ping\n"

T = TypeVar("T")


def environment(home: Path) -> dict[str, str]:
    """Return variables that keep all state under home, with this Python's Jupyter first on PATH."""
    folders = (
        "JUPYTER_DATA_DIR",
        "JUPYTER_CONFIG_DIR",
        "JUPYTER_RUNTIME_DIR",
        "IPYTHONDIR",
        "LOOPBOOK_CACHE",
    )
    return {
        **os.environ,
        **{name: str(home / name.lower()) for name in folders},
        "JUPYTER_PREFER_ENV_PATH": "0",
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
    }


def run(*argv: str | Path, check: bool = True, **options: Any) -> subprocess.CompletedProcess[str]:
    """Run a program to its end, and fail with what it said unless it succeeds."""
    if "input" not in options:
        options["stdin"] = subprocess.DEVNULL
    done = subprocess.run(argv, capture_output=True, encoding="utf-8", timeout=5 * PATIENCE, check=False, **options)
    assert done.returncode == 0 or not check, f"{argv} ended with {done.returncode}:\n{done.stdout}\n{done.stderr}"
    return done


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition: Callable[[], T], what: str, seconds: float = PATIENCE) -> T:
    """Return condition's first true result."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.1)
    return result


def stop(process: subprocess.Popen[bytes], seconds: float = 20) -> None:
    process.terminate()
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


@contextmanager
def board(folder: Path, port: int) -> Iterator[str]:
    """Run `loopbook board`, and yield the instructor's address."""
    with subprocess.Popen([BINARY, "board", f"--port={port}"], cwd=folder, stdout=subprocess.PIPE) as process:
        try:
            yield process.stdout.readline().decode().split()[-1]
        finally:
            stop(process)


def write_notebook(path: Path, *cells: str, kernel: str = "loopbook") -> Path:
    """Write a notebook of code cells that have not run."""
    language = "go" if kernel == "loopbook" else "python"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in cells])
    notebook.metadata.kernelspec = {"name": kernel, "display_name": kernel, "language": language}
    nbformat.write(notebook, path)
    return path

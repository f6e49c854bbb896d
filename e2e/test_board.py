"""The instructor's board in a real browser, fed by real kernels."""

from __future__ import annotations

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from jupyter_client.manager import KernelManager
from selenium.webdriver.common.by import By

from sandbox import BINARY, PATIENCE, board, free_port, run, wait_for, write_notebook

PANICS = 'tutorial.Check("breakfast", func(t *loop.Task, a, b, c loop.Coro) error { fmt.Println("SECRET"); panic("SECRET") })'
PASSES = 'tutorial.Check("breakfast", func(t *loop.Task, a, b, c loop.Coro) error { return t.Await(loop.Gather(a, b, c)) })'
MARKUP = "<b>Hạ</b>"


def joined(room: str, name: str, folder: Path) -> dict[str, str]:
    return {**os.environ, "LOOPBOOK_JOIN": room, "LOOPBOOK_NAME": name, "LOOPBOOK_CACHE": str(folder)}


@contextmanager
def kernel(env: dict[str, str], *cells: str) -> Iterator[None]:
    """Run cells in a new kernel, which lives on inside the block."""
    manager = KernelManager(kernel_name="loopbook")
    manager.start_kernel(env=env)
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(PATIENCE)
        for cell in cells:
            assert client.execute_interactive(cell, timeout=PATIENCE, output_hook=lambda _: None)["content"]["status"] == "ok"
        yield
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_the_board_follows_a_room_through_restarts(driver, tmp_path):
    def shown(selector: str, text: str) -> None:
        script = "return document.querySelector(arguments[0])?.innerText.replace(/\\s+/g, ' ') ?? ''"
        wait_for(lambda: text in driver.execute_script(script, selector), f"{text!r} in {selector}")

    port = free_port()
    with board(tmp_path, port) as address:
        room = address.split("/?")[0]
        first, second = (joined(room, MARKUP, tmp_path / cache) for cache in "ab")
        driver.set_window_size(1280, 800)
        driver.get(address)
        assert "token" not in driver.current_url
        shown("header", f"loopbook lab --join {room} --name")

        graded = write_notebook(tmp_path / "graded.ipynb", PASSES)
        assert "passed" in run(BINARY, "grade", graded, env=joined(room, "Grader", tmp_path / "c")).stdout
        assert not (tmp_path / "c").exists()

        with kernel(first, 'tutorial.Answer("stop-policy", "a")', PANICS, 'tutorial.Hint("breakfast")'):
            shown(".help", f"{MARKUP} Make breakfast faster 1 hint. The answer panics")
        assert MARKUP[3:5] not in build_opener(ProxyHandler({})).open(room).read().decode()
    shown("#lost:not([hidden])", "does not answer")

    # Something takes the board's connections and never answers. Then the kernel is killed.
    with socket.create_server(("127.0.0.1", port)), kernel(second, 'tutorial.Answer("stop-policy", "b")', PASSES):
        pass

    with board(tmp_path, port), kernel(second):
        shown(".grid", f"{MARKUP} (2)")
        shown(".hand", "1 of 2 passed, 1 failing")
        assert not driver.find_element(By.ID, "lost").is_displayed()
        driver.find_element(By.XPATH, "//nav/button[.='01-event-loop']").click()
        shown(".tiles", "A web server")
        driver.find_element(By.CSS_SELECTOR, ".tiles [value=stop-policy]").click()
        shown(".hand", "2 of 2 guessed The guesses are hidden")
        driver.find_element(By.CSS_SELECTOR, ".reveal").click()
        shown(".hand", "First guesses: 1 of 2 right")
        driver.get("about:blank")

    assert f"{MARKUP} (2),00-tour,breakfast,passed" in run(BINARY, "board", "--csv", cwd=tmp_path).stdout
    journals = "".join(path.read_text(encoding="utf-8") for path in tmp_path.rglob("*.jsonl"))
    assert '"panic"' in journals
    assert "SECRET" not in journals

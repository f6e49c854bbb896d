"""Real JupyterLab, started by `loopbook lab` or `loopbook slides`, in a headless browser."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement

from sandbox import BINARY, PATIENCE, environment, free_port, run, stop, wait_for

SLIDE_SIZE = (1280, 720)
SLIDE = "section.present > section.present"

# Lab renders only the cells in view unless told otherwise.
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
    "@jupyterlab/docmanager-extension/plugin": {"autosave": False},
}


@dataclass
class Server:
    """A running Jupyter server. Its root is folder."""

    folder: Path
    env: dict[str, str]
    url: str
    token: str
    printed_url: str

    def request(self, path: str, method: str = "GET") -> Any:
        request = Request(self.url + path, method=method, headers={"Authorization": f"token {self.token}"})
        with build_opener(ProxyHandler({})).open(request) as reply:
            return json.loads(reply.read() or "null")

    def end_kernels(self) -> None:
        for session in self.request("/api/sessions"):
            self.request(f"/api/sessions/{session['id']}", "DELETE")


@contextmanager
def serve(command: str, target: Path, binary: Path = BINARY) -> Iterator[Server]:
    """Run `loopbook lab FOLDER` or `loopbook slides NOTEBOOK` in a scratch home."""
    with tempfile.TemporaryDirectory() as scratch:
        env, port, log = environment(Path(scratch)), free_port(), Path(scratch, "server.log")
        for plugin, settings in SETTINGS.items():
            path = Path(env["JUPYTER_CONFIG_DIR"], "lab", "user-settings", plugin + ".jupyterlab-settings")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(settings))
        argv = [binary, command, target, "--no-browser", f"--port={port}", "--", "--expose-app-in-browser"]
        with log.open("wb") as output:
            process = subprocess.Popen(argv, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output)

        def address() -> re.Match[str] | None:
            assert process.poll() is None, f"the server ended:\n{log.read_text()}"
            return re.search(rf"(http://127\.0\.0\.1:{port})/\S*token=(\w+)(?=\s)", log.read_text())

        try:
            found = wait_for(address, "the server's address")
            yield Server(target if command == "lab" else target.parent, env, found[1], found[2], found[0])
        finally:
            stop(process)


class Page:
    """What a notebook and a slide show have in common. The Selenium driver is public."""

    def __init__(self, server: Server, driver: WebDriver) -> None:
        self.server, self.driver = server, driver

    def js(self, script: str, *args: object) -> Any:
        return self.driver.execute_script(script, *args)

    def find_all(self, selector: str) -> list[WebElement]:
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector: str) -> WebElement:
        """Wait for an element."""
        return wait_for(lambda: self.find_all(selector), selector)[0]

    def resize(self, width: int, height: int) -> None:
        """Set the size of the page itself, without the window's frame."""
        frame_width, frame_height = self.js("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.driver.set_window_size(width + frame_width, height + frame_height)

    def shift_enter(self) -> None:
        ActionChains(self.driver).key_down(Keys.SHIFT).send_keys(Keys.ENTER).key_up(Keys.SHIFT).perform()

    def screenshot(self, path: Path) -> None:
        self.driver.save_screenshot(str(path))

    def _visit(self, route: str, name: str, query: str = "") -> None:
        # Lab would ask before leaving a notebook that is not saved.
        self.js("addEventListener('beforeunload', event => event.stopImmediatePropagation(), true)")
        self.driver.get(f"{self.server.url}{route}{quote(name)}?token={self.server.token}{query}")

    def _copy_in(self, notebook: Path, trusted: bool) -> str:
        """Put a copy in the server's folder, and return its name."""
        content = json.loads(notebook.read_text(encoding="utf-8"))
        content["metadata"]["copy"] = os.urandom(8).hex()  # so that no earlier signature fits
        copy = self.server.folder / notebook.name
        copy.write_text(json.dumps(content), encoding="utf-8")
        if trusted:
            run("jupyter", "trust", copy, env=self.server.env)
        return copy.name


class Lab(Page):
    """JupyterLab with one notebook open. Cells are named by id, or counted from 0."""

    _PANEL = "window.jupyterapp?.shell.currentWidget"

    def open(self, notebook: Path, *, trusted: bool = False, dark: bool = False) -> None:
        """Open a copy of a notebook on a fresh kernel."""
        self.driver.get("about:blank")
        self.server.end_kernels()
        name = self._copy_in(notebook, trusted)
        self.resize(1280, 900)
        self._visit(f"/lab/workspaces/{os.urandom(4).hex()}/tree/", name)
        self.wait_until_open(name)
        self.set_theme(dark=dark)

    def wait_until_open(self, name: str) -> None:
        ready = f"""const panel = {self._PANEL}, kernel = panel?.sessionContext?.session?.kernel;
            return panel?.context?.path === arguments[0] && panel.context.isReady
                && kernel?.connectionStatus === 'connected' && kernel.status === 'idle'
                && !document.getElementById('jupyterlab-splash')"""
        wait_for(lambda: self.js(ready, name), f"{name} and its kernel")

    def set_theme(self, *, dark: bool) -> None:
        theme = "JupyterLab Dark" if dark else "JupyterLab Light"
        applied = "return document.body.dataset.jpThemeName === arguments[0] && !document.getElementById('jupyterlab-splash')"
        if not self.js(applied, theme):
            self.command("apputils:change-theme", theme=theme)
            wait_for(lambda: self.js(applied, theme), theme)

    def command(self, name: str, **args: object) -> None:
        """Start one of Lab's commands, such as notebook:interrupt-kernel."""
        self.js("jupyterapp.commands.execute(arguments[0], arguments[1])", name, args)

    def run_all(self, *, wait: bool = True) -> None:
        self._run("notebook:run-all-cells", wait)

    def run_cell(self, cell: int | str, *, wait: bool = True) -> None:
        self.js(f"({self._PANEL}).content.activeCellIndex = arguments[0]", self._index(cell))
        self._run("notebook:run-cell", wait)

    def _run(self, command: str, wait: bool) -> None:
        self.js(
            "window.running = true; jupyterapp.commands.execute(arguments[0]).finally(() => window.running = false)",
            command,
        )
        if wait:
            self.wait_until_run()

    def wait_until_run(self) -> None:
        wait_for(lambda: not self.js("return window.running"), "the cells to finish", 5 * PATIENCE)

    def cell(self, cell: int | str) -> WebElement:
        """Return a cell's element, scrolled into view."""
        script = f"const node = {self._PANEL}.content.widgets[arguments[0]].node; node.scrollIntoView(); return node"
        return self.js(script, self._index(cell))

    def set_source(self, cell: int | str, source: str) -> None:
        script = f"{self._PANEL}.content.widgets[arguments[0]].model.sharedModel.setSource(arguments[1])"
        self.js(script, self._index(cell), source)

    def output(self, cell: int | str) -> str:
        """Return the text that the page shows under a cell."""
        script = "return [...arguments[0].querySelectorAll('.jp-OutputArea-output')].map(o => o.innerText).join('')"
        return self.js(script, self.cell(cell))

    def _index(self, cell: int | str) -> int:
        if isinstance(cell, int):
            return cell
        return self.js(f"return {self._PANEL}.content.widgets.map(widget => widget.model.id)").index(cell)

    def pages(self) -> Iterator[int]:
        """Scroll through the notebook a screen at a time, counting from 1."""
        scroller = self.find(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-WindowedPanel-outer")
        scroll = """const [view, page] = arguments, step = view.clientHeight - 40;
            const end = [...view.querySelectorAll('.jp-Cell')].at(-1).getBoundingClientRect().bottom
                - view.getBoundingClientRect().top + view.scrollTop;
            view.scrollTop = page * step;
            return page * step < end"""
        page = 0
        while self.js(scroll, scroller, page):
            page += 1
            yield page


class Slides(Page):
    """A RISE slide show, at the size of a small projector."""

    def open(self, notebook: Path, size: tuple[int, int] = SLIDE_SIZE) -> None:
        self.driver.get("about:blank")
        self.server.end_kernels()
        name = self._copy_in(notebook, trusted=False)
        self.resize(*size)
        self._visit("/rise/", name)
        self.wait_until_open(name)

    def wait_until_open(self, name: str) -> None:
        def connected() -> bool:
            sessions = self.server.request("/api/sessions")
            return any(session["path"] == name and session["kernel"]["connections"] for session in sessions)

        wait_for(connected, "the kernel")
        self.find(".reveal.loopbook-ready")

    def current(self) -> WebElement:
        return self.find(SLIDE)

    def position(self) -> int:
        """Return the number of the slide on show, from 1."""
        script = "return [...document.querySelectorAll('.slides > section > section')].indexOf(arguments[0]) + 1"
        return self.js(script, self.current())

    def slides(self) -> Iterator[int]:
        """Show each slide in turn with all its fragments, counting from 1."""
        count = "return [...document.querySelectorAll('.slides > section')].map(stack => stack.children.length)"
        number = 0
        for across, stacked in enumerate(self.js(count)):
            for down in range(stacked):
                number += 1
                self.js("location.hash = arguments[0]", f"#/{across}/{down}/999")
                wait_for(lambda number=number: self.position() == number, f"slide {number}")
                yield number

    def go_to(self, number: int) -> None:
        next(shown for shown in self.slides() if shown == number)

    def press(self, *keys: str, holding: str | None = None) -> None:
        actions = ActionChains(self.driver)
        (actions.key_down(holding).send_keys(*keys).key_up(holding) if holding else actions.send_keys(*keys)).perform()

    def wait_for_text(self, text: str) -> None:
        wait_for(lambda: text in self.current().text, f"{text!r} on the slide")

    def run_all(self) -> None:
        """Run every cell with the presenter's keys, and stay on the last slide."""
        self.press(Keys.END)
        wait_for(lambda: self.position() == len(self.find_all(".slides > section > section")), "the last slide")
        self.press("r")
        wait_for(lambda: self.notice().endswith("."), "the cells to finish", 5 * PATIENCE)

    def notice(self) -> str:
        return self.js("return document.querySelector('.loopbook-notice')?.textContent ?? ''")

    def settle(self) -> None:
        """Wait until the slide's layout is the same for several frames."""
        script = """const [slide, done] = arguments;
            const layout = () => JSON.stringify([...slide.children].map(part => part.getBoundingClientRect()));
            const watch = (before, frames) => requestAnimationFrame(
                () => frames ? watch(layout(), layout() === before ? frames - 1 : 3) : done());
            watch('', 3)"""
        self.driver.execute_async_script(script, self.current())

    def scale(self) -> float:
        """Return the slide's size on the screen, as a multiple of its style sheet's."""
        self.settle()
        return self.js("return arguments[0].getBoundingClientRect().width / arguments[0].offsetWidth", self.current())

    def overflow(self) -> int:
        """Return how many pixels of the slide lie off the screen, in the worst direction."""
        script = """const cells = [...arguments[0].querySelectorAll('.jp-Cell')].filter(cell => cell.offsetHeight);
            const boxes = cells.map(cell => cell.getBoundingClientRect());
            const clipped = cells.flatMap(cell => [...cell.querySelectorAll(
                '.cm-scroller, .jp-OutputArea-output, .jp-RenderedMarkdown, pre')]);
            return Math.max(0,
                ...boxes.flatMap(box => [-box.top, -box.left, box.bottom - innerHeight, box.right - innerWidth]),
                ...clipped.map(node => node.scrollWidth - node.clientWidth - 1))"""
        self.settle()
        return round(self.js(script, self.current()))

"""Fixtures. `make test` builds the binary and the environment that these tests need."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from selenium.webdriver.remote.webdriver import WebDriver

from browser import Lab, Server, serve
from drivers import DRIVERS, installed_browsers, open_browser
from sandbox import BINARY, environment, run


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--browser", action="append", choices=list(DRIVERS), help="run every browser test in this; may be repeated")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Run a test marked each_browser in all that are installed, and any other in the first."""
    if "browser_name" in metafunc.fixturenames:
        usual = installed_browsers() if metafunc.definition.get_closest_marker("each_browser") else installed_browsers()[:1]
        metafunc.parametrize("browser_name", metafunc.config.getoption("browser") or usual)


@pytest.fixture(scope="session", autouse=True)
def installed_kernel() -> Iterator[None]:
    """Make the kernel under test the one that every client finds."""
    # Short, because a Unix socket's path is limited.
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(environment(Path(home)))
        run(BINARY, "install")
        yield


@pytest.fixture(scope="session")
def drivers() -> Iterator[Callable[[str], WebDriver]]:
    """Start each browser once, when a test first wants it."""
    with ExitStack() as started:
        yield cache(lambda name: started.enter_context(open_browser(name)))


@pytest.fixture
def driver(drivers: Callable[[str], WebDriver], browser_name: str) -> Iterator[WebDriver]:
    yield drivers(browser_name)
    drivers(browser_name).get("about:blank")


@pytest.fixture(scope="session")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    with serve("lab", tmp_path_factory.mktemp("course")) as running:
        yield running


@pytest.fixture
def lab(server: Server, driver: WebDriver) -> Iterator[Lab]:
    """JupyterLab in a browser. Begin with lab.open(notebook)."""
    yield Lab(server, driver)
    driver.get("about:blank")
    server.end_kernels()

"""Fixtures. `make test` builds the binary and the environment that these tests need."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from selenium.webdriver.remote.webdriver import WebDriver

from browser import Lab, Server, open_browser, serve
from sandbox import BINARY, environment, run


@pytest.fixture(scope="session", autouse=True)
def installed_kernel() -> Iterator[None]:
    """Make the kernel under test the one that every client finds."""
    # Short, because a Unix socket's path is limited.
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(environment(Path(home)))
        run(BINARY, "install")
        yield


@pytest.fixture(scope="session")
def driver() -> Iterator[WebDriver]:
    with open_browser() as browser:
        yield browser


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

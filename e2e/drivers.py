"""The headless browsers that tests can use: the system's Chromium, and the Firefox of this Python's environment."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver

PREFIX = Path(sys.prefix)
DRIVERS = {"chromium": "chromedriver", "firefox": "geckodriver"}


def installed_browsers() -> list[str]:
    """Name the browsers that have a driver here. With none, Selenium will fetch Chrome."""
    return [name for name in DRIVERS if _driver(name)] or ["chromium"]


@contextmanager
def open_browser(name: str | None = None, *, dark_system: bool = False, downloads: Path | None = None) -> Iterator[WebDriver]:
    """Start a browser, by default the first that is installed. It resolves no name, so pages must work offline."""
    start = {"chromium": _chromium, "firefox": _firefox}[name or installed_browsers()[0]]
    driver = start(dark_system, downloads)
    try:
        yield driver
    finally:
        driver.quit()


def _driver(browser: str) -> str | None:
    return shutil.which(DRIVERS[browser], path=os.pathsep.join([str(PREFIX / "bin"), os.environ["PATH"]]))


def _chromium(dark_system: bool, downloads: Path | None) -> WebDriver:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or shutil.which("chromium-browser") or ""
    for flag in (
        "headless=new disable-gpu disable-quic no-first-run disable-background-networking "
        "disable-component-update disable-sync disable-dev-shm-usage no-proxy-server"
    ).split():
        options.add_argument("--" + flag)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.add_argument(f"--blink-settings=preferredColorScheme={0 if dark_system else 1}")
    if downloads:
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(options, webdriver.ChromeService(_driver("chromium")))


def _firefox(dark_system: bool, downloads: Path | None) -> WebDriver:
    options, env = webdriver.FirefoxOptions(), dict(os.environ)
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    options.set_preference("layout.css.prefers-color-scheme.content-override", 0 if dark_system else 1)
    if downloads:
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
        options.set_preference("browser.download.alwaysOpenPanel", False)
    bundled = PREFIX / "bin" / "FirefoxApp" / "firefox"
    if bundled.exists():
        # conda-forge repackages Mozilla's build, which does not look in the environment for GTK.
        options.binary_location = str(bundled)
        env["LD_LIBRARY_PATH"] = str(PREFIX / "lib")
        # Its sandbox would hide the environment's fonts from the pages.
        options.set_preference("security.sandbox.content.read_path_whitelist", f"{PREFIX}/")
    return webdriver.Firefox(options, webdriver.FirefoxService(_driver("firefox"), env=env))

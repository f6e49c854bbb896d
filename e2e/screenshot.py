"""Take screenshots of a notebook in real JupyterLab, a screen at a time, or of its slides."""

from __future__ import annotations

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from browser import Lab, Slides, serve
from drivers import DRIVERS, open_browser

SETTLE = 0.4  # seconds for the browser to paint


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", type=Path, help="is copied first, and never changed")
    parser.add_argument("--out", type=Path, default=Path("screenshots"), help="folder for the PNG files")
    parser.add_argument("--theme", choices=["light", "dark", "both"], default="light", help="slides are always light")
    parser.add_argument("--browser", choices=list(DRIVERS))
    parser.add_argument("--dark-system", action="store_true", help="as if the operating system's theme were dark")
    parser.add_argument("--run", action="store_true", help="run all cells first")
    parser.add_argument("--trusted", action="store_true", help="sign the notebook; a fresh clone's is not")
    parser.add_argument("--cell", action="append", help="only this cell, by id or by number from 0; may be repeated")
    parser.add_argument("--height", type=int, default=1400, help="of a notebook's screen")
    parser.add_argument("--width", type=int, default=1280, help="of the screen; a slide's is 16:9")
    parser.add_argument("--slides", action="store_true", help="each slide, and how far it had to shrink")
    return parser.parse_args()


def shoot_notebook(options: argparse.Namespace, folder: Path) -> None:
    with serve("lab", folder) as server, open_browser(options.browser, dark_system=options.dark_system) as driver:
        lab = Lab(server, driver)
        lab.open(options.notebook, trusted=options.trusted)
        lab.resize(options.width, options.height)
        lab.js("jupyterapp.shell.collapseLeft()")
        if options.run:
            lab.run_all()
        for theme in ["light", "dark"] if options.theme == "both" else [options.theme]:
            lab.set_theme(dark=theme == "dark")
            for part in options.cell or lab.pages():
                path = options.out / f"{options.notebook.stem}-{theme}-{part:0>2}.png"
                cell = options.cell and lab.cell(int(part) if part.isdigit() else part)
                time.sleep(SETTLE)
                if cell:
                    cell.screenshot(str(path))
                else:
                    lab.screenshot(path)
                print(path)


def shoot_slides(options: argparse.Namespace, folder: Path) -> None:
    copy = Path(shutil.copy(options.notebook, folder))
    with serve("slides", copy) as server, open_browser(options.browser, dark_system=options.dark_system) as driver:
        show = Slides(server, driver)
        show.open(copy, (options.width, options.width * 9 // 16))
        if options.run:
            show.run_all()
        for number in show.slides():
            scale, overflow = show.scale(), show.overflow()
            path = options.out / f"{copy.stem}-slide-{number:02}.png"
            show.screenshot(path)
            print(f"{path}  at {scale:.0%}" + (f", OVERFLOWS by {overflow} px" if overflow else ""))


def main() -> None:
    options = parse_arguments()
    options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        (shoot_slides if options.slides else shoot_notebook)(options, Path(folder))


if __name__ == "__main__":
    main()

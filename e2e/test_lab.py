"""JupyterLab as `loopbook lab` starts it, in a real browser."""

from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from sandbox import NOTEBOOKS, PART_2, PING_PONG, PING_PONG_CELLS, wait_for

# Notes each text that a cell's output goes through, inside the page, so that a slow test misses none.
WATCH = """const [cell, name] = arguments, texts = (window.seen ??= {})[name] = [];
    new MutationObserver(() => {
        const text = [...cell.querySelectorAll('.jp-OutputArea-output')].map(output => output.textContent).join('');
        if (text !== texts.at(-1)) texts.push(text);
    }).observe(cell, {subtree: true, childList: true, characterData: true})"""


def test_the_printed_address_opens_the_tour(lab):
    lab.driver.get(lab.server.printed_url)
    lab.wait_until_open(NOTEBOOKS[0].name)
    assert [kernel["name"] for kernel in lab.server.request("/api/kernels")] == ["loopbook"]


def test_the_server_wants_its_token(server):
    with pytest.raises(HTTPError, match="403"):
        build_opener(ProxyHandler({})).open(server.url + "/api/contents")


def test_run_all_prints_the_four_lines_live(lab):
    lab.open(PART_2)
    lab.command("notebook:clear-all-cell-outputs")
    for name in PING_PONG_CELLS:
        wait_for(lambda name=name: not lab.output(name), "the saved output to go")
        lab.js(WATCH, lab.cell(name), name)
    lab.run_all()
    for name in PING_PONG_CELLS:
        wait_for(lambda name=name: lab.output(name).strip() == PING_PONG.strip(), f"the four lines of {name}")
        seen = [text.strip() for text in lab.js("return seen[arguments[0]]", name)]
        assert "Start ping\nStart pong" in seen, "the first lines waited for the cell to end"
    assert all(lab.js("return [...jupyterapp.shell.currentWidget.model.cells].map(c => c.type !== 'code' || c.executionCount)"))

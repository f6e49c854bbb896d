"""`loopbook slides` in a real browser that can resolve no name, as in a room with no network."""

import nbformat
import pytest

from browser import Slides, serve
from sandbox import NOTEBOOKS, wait_for, write_notebook


def write_deck(path, *cells):
    deck = nbformat.read(write_notebook(path, *cells), as_version=4)
    for cell in deck.cells:
        cell.metadata.slideshow = {"slide_type": "slide"}
    nbformat.write(deck, path)
    return path


@pytest.fixture(scope="module")
def slide_server(tmp_path_factory):
    with serve("slides", write_deck(tmp_path_factory.mktemp("slides") / "first.ipynb", "1")) as server:
        yield server


@pytest.fixture
def show(slide_server, driver):
    return Slides(slide_server, driver)


def test_running_a_cell_stays_on_its_slide(show, tmp_path):
    show.open(write_deck(tmp_path / "talk.ipynb", "1", 'fmt.Println("answer", 6*7)', "3"))
    show.go_to(2)
    show.find("section.present:not(.stack) .cm-content").click()
    show.shift_enter()
    wait_for(lambda: "answer 42" in show.current().text, "the output on its slide", 30)
    assert show.position() == 2
    show.next()
    wait_for(lambda: show.position() == 3, "Space to go on", 30)


def test_the_overflow_check_sees_a_long_slide_and_a_wide_one(show, tmp_path):
    show.open(write_deck(tmp_path / "talk.ipynb", "1", "1\n" * 60, "// " + "wide " * 60))
    assert [show.overflow() > 0 for _ in show.slides()] == [False, True, True]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_every_slide_fits_the_screen(show, path):
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in nbformat.read(path, as_version=4).cells]
    assert "notes" in kinds
    show.open(path, trusted=True)
    overflows = {number: show.overflow() for number in show.slides()}
    assert len(overflows) == kinds.count("slide") + kinds.count("subslide")
    assert {number: pixels for number, pixels in overflows.items() if pixels} == {}

"""`loopbook slides` in a real browser that can resolve no name, as in a room with no network."""

import os
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from browser import SLIDE, Slides, serve
from sandbox import BINARY, NOTEBOOKS, run, wait_for, write_notebook

each_browser = pytest.mark.each_browser

# An exercise that fills its slide before it has any feedback.
DEFINITION = """tutorial.Define(tutorial.Exercise{ID: "double", Hints: []string{"Think of a sum.", "Add it to itself."},
    Check: func(tr *tutorial.Trial, f func(int) int) { tr.Equal("f(3)", f(3), 6) }})"""
EXERCISE = "// a long exercise\n" * 28 + 'tutorial.Check("double", func(n int) int { return n })'


def kind(slide_type, cell):
    cell.metadata.slideshow = {"slide_type": slide_type}
    return cell


def write_deck(path, *cells):
    """Write a notebook in which each string is a slide of one code cell."""
    deck = nbformat.read(write_notebook(path), as_version=4)
    deck.cells = [kind("slide", new_code_cell(cell)) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(deck, path)
    return path


@pytest.fixture(scope="module")
def slide_server(tmp_path_factory):
    with serve("slides", write_deck(tmp_path_factory.mktemp("slides") / "first.ipynb", "1")) as server:
        yield server


@pytest.fixture
def show(slide_server, driver):
    return Slides(slide_server, driver)


def step(show, to, key=Keys.SPACE):
    show.press(key)
    wait_for(lambda: show.position() == to, f"slide {to}")


def type_in_the_selected_cell(show, *keys):
    show.press(Keys.ENTER)
    wait_for(lambda: show.js("return document.activeElement.isContentEditable"), "the editor")
    show.press(Keys.END, holding=Keys.CONTROL)
    show.press(*keys)


@each_browser
def test_a_cell_has_no_output_until_it_is_run_and_then_stays_on_its_slide(show, tmp_path):
    saved = new_code_cell('fmt.Println("answer", 6*7)', execution_count=7, outputs=[new_output("stream", text="answer 42")])
    second = kind("fragment", new_code_cell('"sec" + "ond"'))
    show.open(write_deck(tmp_path / "talk.ipynb", "1", kind("slide", saved), second, "3"))
    step(show, to=2)
    assert "answer 42" not in show.current().text and "[7]" not in show.current().text
    show.shift_enter()
    show.wait_for_text("answer 42")
    step(show, to=2)
    show.shift_enter()
    show.wait_for_text("second")
    step(show, to=3)


@each_browser
def test_slides_scale_with_the_window_and_shrink_to_fit(show, tmp_path):
    long, wide, endless = "1\n" * 45, "// " + "wide " * 35, "1\n" * 200
    show.open(write_deck(tmp_path / "talk.ipynb", "1", long, wide, endless))
    for width, height, full in [(1280, 720, 1), (1920, 1080, 1.5), (1024, 768, 0.8)]:
        show.resize(width, height)
        wait_for(lambda width=width: show.js("return innerWidth") == width, "the window's size")
        (plain, *shrunk, least), overflows = zip(*[(show.scale() / full, show.overflow()) for _ in show.slides()], strict=True)
        assert plain == pytest.approx(1, abs=0.01) and least == pytest.approx(0.5, abs=0.01)
        assert all(0.55 < scale < 0.99 for scale in shrunk), shrunk
        assert [pixels > 0 for pixels in overflows] == [False, False, False, True]


@each_browser
def test_an_exercise_keeps_its_feedback_and_its_hints_on_the_screen(show, tmp_path):
    show.open(write_deck(tmp_path / "talk.ipynb", DEFINITION, EXERCISE))
    step(show, to=2)
    show.press("r")
    wait_for(lambda: "have run" in show.notice(), "the definition to run")
    assert show.scale() == pytest.approx(1, abs=0.01)

    show.shift_enter()
    show.wait_for_text("f(3)")
    assert show.overflow() == 0 and show.scale() < 0.99
    for hint in ["Think of a sum.", "Add it to itself."]:
        show.press("h")
        show.wait_for_text(hint)
        wait_for(lambda: "tutorial.Check" in show.js("return document.activeElement.textContent"), "the exercise to be selected again")
        assert show.overflow() == 0
    assert len(show.find_all(f"{SLIDE} .jp-CodeCell")) == 2

    type_in_the_selected_cell(show, Keys.LEFT, Keys.LEFT, "+ n ")
    show.shift_enter()
    show.wait_for_text("Passed")
    assert show.overflow() == 0 and show.position() == 2


@each_browser
def test_a_variation_is_seen_on_its_slide_and_never_saved(show, tmp_path):
    notes = kind("notes", new_markdown_cell("Say this."))
    show.open(write_deck(tmp_path / "talk.ipynb", "0", "n := 6", notes, "3"))
    file = show.server.folder / "talk.ipynb"
    before = file.read_bytes()
    step(show, to=2)
    show.shift_enter()
    show.wait_for_text("[1]")
    show.press("b")
    wait_for(lambda: len(show.find_all(f"{SLIDE} > .jp-CodeCell")) == 2, "the new cell")
    type_in_the_selected_cell(show, "thirty := n * 5; thirty + 12")
    show.shift_enter()
    show.wait_for_text("42")
    show.press("s", holding=Keys.CONTROL)
    wait_for(lambda: "saves nothing" in show.notice(), "the notice")
    show.press("d", "d")
    wait_for(lambda: "thirty" not in show.js("return document.body.textContent"), "the cell to go")
    assert file.read_bytes() == before


@each_browser
def test_notes_are_rendered_in_a_window_that_follows_and_leads_the_show(show, tmp_path):
    notes = kind("notes", new_markdown_cell("<details><summary>Speaker notes</summary>\n\nSay **this** about `<b>`.\n\n</details>"))
    show.open(write_deck(tmp_path / "talk.ipynb", "1", kind("slide", new_markdown_cell("## Two")), notes, "3"))
    step(show, to=2)
    assert "Say" not in show.current().text
    driver, stage = show.driver, show.driver.current_window_handle
    show.press("t")
    driver.switch_to.window(*wait_for(lambda: set(driver.window_handles) - {stage}, "the notes' window"))
    try:
        wait_for(lambda: show.find("body").text == "Slide 2, Two\nSay this about <b>.\nNext: Slide 3", "the notes")
        assert show.find("strong").text == "this"
        show.press(Keys.SPACE)
        wait_for(lambda: show.find("body").text.startswith("Slide 3\nThis slide has no notes."), "the next notes")
    finally:
        driver.close()
        driver.switch_to.window(stage)
    assert show.position() == 3


@each_browser
def test_links_lead_to_a_heading_and_to_another_notebook(show, tmp_path):
    write_deck(show.server.folder / "part 2.ipynb", kind("slide", new_markdown_cell("# The second part")))
    pages = ["[down](#The-end)", "Between", "## The end\n\n[onwards](part%202.ipynb)"]
    show.open(write_deck(tmp_path / "talk.ipynb", *[kind("slide", new_markdown_cell(page)) for page in pages]))
    show.driver.find_element(By.LINK_TEXT, "down").click()
    wait_for(lambda: show.position() == 3, "the heading's slide")
    show.driver.find_element(By.LINK_TEXT, "onwards").click()
    show.wait_until_open("part 2.ipynb")
    show.wait_for_text("The second part")


def editions():
    """English, and with LOOPBOOK_EDITIONS=vi the whole of that edition; without it, only its tour."""
    others = os.environ.get("LOOPBOOK_EDITIONS", "").split()
    pairs = [(language, path) for language in ["en", *others] for path in NOTEBOOKS] + ([] if others else [("vi", NOTEBOOKS[0])])
    return [pytest.param(language, path, id=f"{language}-{path.stem}") for language, path in pairs]


@pytest.mark.parametrize(("language", "path"), editions())
def test_every_slide_of_the_course_fits_with_its_exercises_answered_wrongly(show, language, path, tmp_path):
    run(BINARY, "init", tmp_path / "course", "--lang", language)
    path = tmp_path / "course" / path.name
    cells = nbformat.read(path, as_version=4).cells
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells]
    assert "notes" in kinds
    for cell in cells:
        if "exercise" in cell.metadata.get("tags", []):
            cell.source = re.sub(r'""\)$', '"a")', cell.source.replace("tutorial.ToDo()", ""))
    deck = nbformat.read(write_deck(tmp_path / path.name, *cells, "// the end"), as_version=4)
    deck.metadata = nbformat.read(path, as_version=4).metadata
    nbformat.write(deck, tmp_path / path.name)
    show.open(tmp_path / path.name)
    show.run_all()
    assert show.notice() == {"en": "The cells before this slide have run.", "vi": "Đã chạy xong các ô trước slide này."}[language]
    overflows = {number: show.overflow() for number in show.slides()}
    assert len(overflows) == kinds.count("slide") + kinds.count("subslide") + 1
    assert {number: pixels for number, pixels in overflows.items() if pixels} == {}

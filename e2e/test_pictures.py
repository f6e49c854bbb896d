"""Timelines, the stepper, cards and reports, wherever a notebook goes. The operating system's theme is dark throughout."""

from contextlib import ExitStack
from functools import cache

import nbformat
import pytest
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from browser import Slides, serve
from drivers import open_browser
from sandbox import BINARY, run, wait_for, write_notebook

PLAYERS = """
func player(name string, wait time.Duration) loop.Coro {
	return loop.Named(name, func(t *loop.Task) error {
		fmt.Println("Start", name)
		err := t.Await(loop.Sleep(wait))
		fmt.Println("End", name)
		return err
	})
}
"""
SHOW = 'tutorial.Show(loop.Gather(player("<i>ping</i>", 3*time.Second), player("pong", 2*time.Second)), loop.VirtualClock())'
EXPLORE = """
say := func(name string) loop.Coro {
	return func(t *loop.Task) error { t.Await(explore.IO(name)); fmt.Println(name); return nil }
}
explore.Run(loop.Gather(say("tea"), say("toast")))
"""
CARD = 'tutorial.Hint("ready-queue")'
STORE = """
store, _ := durable.Open("store.db")
loop.Run(store.Workflow("w", func(t *loop.Task) error { return t.Await(durable.Do("pay", loop.Sleep(0))) }))
steps, _ := store.Steps("w")
steps
"""


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def drivers(downloads):
    with ExitStack() as started:
        yield cache(lambda name: started.enter_context(open_browser(name, dark_system=True, downloads=downloads)))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A notebook with its outputs, and a slide for each cell: code, a picture, a report, a card and a table."""
    path = write_notebook(tmp_path_factory.mktemp("saved") / "saved.ipynb", PLAYERS, SHOW, EXPLORE, CARD, STORE)
    run(BINARY, "run", "--inplace", path)
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        cell.metadata.slideshow = {"slide_type": "slide"}
    nbformat.write(notebook, path)
    return path


def stepper(page, within):
    """Return a function that finds the parts of a stepper by their class."""
    root = wait_for(lambda: page.js("return arguments[0].querySelector('.loopbook-picture')?.shadowRoot", within), "a stepper")
    return lambda name: root.find_element(By.CSS_SELECTOR, "." + name)


def timeline(page):
    """Return the one timeline that can be seen, whether a script drew it or not."""
    script = """return [...document.querySelectorAll('.jp-OutputArea img, .loopbook-picture')]
        .map(node => node.shadowRoot?.querySelector('svg') ?? node)
        .filter(node => node.checkVisibility({visibilityProperty: true}) && node.naturalWidth !== 0)"""
    (only,) = wait_for(lambda: page.js(script), "a timeline")
    return only


def theme_of(page, picture):
    """Tell from a picture's pixels whether it is light or dark, and check that its ink stands out."""
    script = """const image = new Image();
        image.src = 'data:image/png;base64,' + arguments[0];
        return image.decode().then(() => {
            const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
            canvas.drawImage(image, 0, 0);
            const greens = canvas.getImageData(0, 0, image.width, image.height).data.filter((_, i) => i % 4 == 1).sort();
            return [.002, .5, .998].map(share => greens[Math.floor(share * greens.length)]);
        })"""
    darkest, usual, lightest = page.js(script, picture.screenshot_as_base64)
    assert lightest - darkest > 150
    return "light" if usual > 128 else "dark"


def press(page, *keys):
    ActionChains(page.driver).send_keys(*keys).perform()


def choose(page, *labels):
    """Click through a menu, or close it and return False: Lab fills its menus in late."""
    try:
        for label in labels:
            page.driver.find_element(By.XPATH, f"//*[contains(@class, '-itemLabel') and normalize-space() = '{label}']").click()
    except WebDriverException:
        press(page, Keys.ESCAPE, Keys.ESCAPE, Keys.ESCAPE)
        return False
    return True


def assert_no_raw_markup(page):
    text = page.js("return [...document.querySelectorAll('.jp-OutputArea-output')].map(output => output.textContent).join()")
    assert "toast" in text and "Hint" in text and "pay" in text
    assert "<" not in text.replace("<i>ping</i>", "")


@pytest.mark.each_browser
def test_stepper_follows_buttons_keys_and_slider(lab, tmp_path):
    lab.open(write_notebook(tmp_path / "steps.ipynb", PLAYERS, SHOW, SHOW))
    lab.run_all()
    other, part = stepper(lab, lab.cell(2)), stepper(lab, lab.cell(1))
    part("next").click()
    part("next").click()
    assert part("why").text.startswith("<i>ping</i> starts")
    assert "loop.Sleep(wait)" in part("source").text
    assert "pong" in part("ready").text and "3s" in part("timers").text and "Gather" in part("waiting").text
    assert part("output").text == "1 Start <i>ping</i>"

    press(lab, Keys.END)
    assert part("output").text.splitlines()[2:] == ["3 End pong", "4 End <i>ping</i>"]
    part("slider").send_keys(Keys.HOME, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT)
    assert part("count").text.startswith("step 3 of")
    part("back").click()
    assert part("count").text.startswith("step 2 of")
    lab.js("arguments[0].value = 4; arguments[0].dispatchEvent(new Event('input'))", part("slider"))
    assert part("count").text.startswith("step 4 of")
    assert not other("detail").is_displayed()

    press(lab, Keys.ESCAPE, Keys.ARROW_DOWN)
    wait_for(lambda: "jp-mod-active" in lab.cell(2).get_attribute("class"), "Lab to have the keys again")


def test_a_run_grows_live_and_is_drawn_after_stop(lab, tmp_path):
    lab.open(write_notebook(tmp_path / "live.ipynb", PLAYERS + 'tutorial.Show(player("sleeper", time.Hour))'))
    lab.run_all(wait=False)
    wait_for(lambda: lab.js("return document.querySelector('.jp-OutputArea img')?.alt.includes('sleeper')"), "the live picture")
    lab.command("notebook:interrupt-kernel")
    lab.wait_until_run()
    stepper(lab, lab.cell(0))("next").click()
    assert timeline(lab).tag_name == "svg"
    assert "interrupted" in lab.output(0)


@pytest.mark.each_browser
@pytest.mark.parametrize("trusted", [False, True], ids=["untrusted", "trusted"])
def test_pictures_follow_labs_theme(lab, saved, trusted):
    lab.open(saved, trusted=trusted)
    for theme in ("light", "dark"):
        lab.set_theme(dark=theme == "dark")
        lab.cell(1)
        assert theme_of(lab, timeline(lab)) == theme
    assert timeline(lab).tag_name == ("svg" if trusted else "img")
    assert_no_raw_markup(lab)


@pytest.mark.each_browser
def test_labs_export_with_the_dialog_as_it_opens(lab, saved, downloads):
    lab.open(saved)
    wait_for(lambda: choose(lab, "File", "Save and Export Notebook As", "HTML"), "the menu")
    assert lab.find(".jp-Dialog input[type=checkbox]").is_selected()
    lab.find(".jp-Dialog .jp-mod-accept").click()
    page = downloads / "saved.html"
    wait_for(lambda: page.exists() and page.read_text(encoding="utf-8").rstrip().endswith("</html>"), "the download")

    lab.js("addEventListener('beforeunload', event => event.stopImmediatePropagation(), true)")
    lab.driver.get(page.as_uri())
    assert theme_of(lab, timeline(lab)) == "light"
    assert_no_raw_markup(lab)
    page.unlink()


@pytest.mark.each_browser
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_an_export_with_scripts_has_the_stepper_in_its_own_theme(lab, saved, theme):
    page = saved.with_name(f"{theme}.html")
    if not page.exists():
        run("jupyter", "nbconvert", "--to=html", f"--theme={theme}", f"--output={page.name}", saved)
    lab.driver.get(page.as_uri())
    assert theme_of(lab, timeline(lab)) == theme
    part = stepper(lab, lab.find("body"))
    part("next").click()
    press(lab, Keys.ARROW_RIGHT)
    assert part("why").text.startswith("<i>ping</i> starts")


@pytest.fixture(scope="module")
def projector(tmp_path_factory):
    with serve("slides", write_notebook(tmp_path_factory.mktemp("slides") / "first.ipynb", "1")) as server:
        yield server


@pytest.mark.each_browser
def test_on_a_slide_a_picture_is_as_large_as_the_prose_and_gives_the_keys_back(projector, driver, saved):
    show = Slides(projector, driver)
    show.open(saved)
    show.run_all()
    show.go_to(2)
    assert theme_of(show, timeline(show)) == "light"
    sizes = """const svg = arguments[0], size = node => parseFloat(getComputedStyle(node).fontSize);
        return [...svg.querySelectorAll('text')].map(text => size(text) * svg.getBoundingClientRect().width / svg.viewBox.baseVal.width)"""
    prose = show.js("return parseFloat(getComputedStyle(arguments[0]).getPropertyValue('--jp-content-font-size1'))", timeline(show))
    assert min(show.js(sizes, timeline(show))) == pytest.approx(prose * show.scale(), abs=0.5)

    part = stepper(show, show.current())
    part("next").click()
    press(show, Keys.ARROW_RIGHT)
    assert part("count").text.startswith("step 2 of") and show.position() == 2
    for key, slide in ((Keys.PAGE_DOWN, 3), (Keys.ARROW_RIGHT, 4), (Keys.ARROW_LEFT, 3), (Keys.ARROW_LEFT, 2)):
        press(show, key)
        wait_for(lambda slide=slide: show.position() == slide, f"slide {slide}")
    part("next").click()
    press(show, Keys.ESCAPE, Keys.ARROW_RIGHT)
    wait_for(lambda: show.position() == 3, "the slides to have the keys again")


KITCHEN = """
func kitchen() {
	var pan, knife sync.Mutex
	ann := func() { pan.Lock(); knife.Lock(); knife.Unlock(); pan.Unlock() }
	go ann()
	knife.Lock()
	pan.Lock()
	fmt.Println("<b>served</b>")
	pan.Unlock()
	knife.Unlock()
}
sched.Play(kitchen)
"""


def test_a_game_is_played_by_clicking(lab, tmp_path):
    lab.open(write_notebook(tmp_path / "game.ipynb", KITCHEN, ""))
    lab.run_cell(0)
    game = lab.find(".loopbook-game").shadow_root

    def click(*labels):
        for label in labels:
            game.find_element(By.CSS_SELECTOR, f'button[name="{label}"]').click()

    def text(name):
        return game.find_element(By.CSS_SELECTOR, "." + name).get_attribute("innerText")

    click("Let main lock", "Let main lock", "Let main print")
    assert "<b>served</b>" in text("output")
    assert "pan: held by main" in text("shared")
    click("‹ Undo", "‹ Undo", "Let ann lock", "Let ann lock")
    assert "main → ann → main" in text("news")
    assert text("output") == ""

    lab.set_source(1, f'tutorial.Check("halt-the-kitchen", kitchen, "{text("made")}")')
    lab.run_cell(1)
    assert "Passed" in lab.output(1)

"""Timelines and the stepper, in JupyterLab in a browser."""

from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from sandbox import PART_2, wait_for, write_notebook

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


def stepper(lab, cell):
    """Return a function that finds the parts of a cell's stepper by id."""
    root = wait_for(lambda: lab.js("return arguments[0].querySelector('[data-run]')?.shadowRoot", lab.cell(cell)), "a stepper")
    return lambda name: root.find_element(By.ID, name)


def test_stepper_follows_buttons_keys_and_slider(lab, tmp_path):
    lab.open(write_notebook(tmp_path / "steps.ipynb", PLAYERS, SHOW, SHOW))
    lab.run_all()
    other, part = stepper(lab, 2), stepper(lab, 1)
    part("next").click()
    part("next").click()
    assert part("why").text.startswith("<i>ping</i> starts")
    assert "loop.Sleep(wait)" in part("source").text
    assert "pong" in part("ready").text and "3s" in part("timers").text and "Gather" in part("waiting").text
    assert part("output").text == "1 Start <i>ping</i>"

    part("next").send_keys(Keys.END)
    assert part("output").text.splitlines()[2:] == ["3 End pong", "4 End <i>ping</i>"]
    part("slider").send_keys(Keys.HOME, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT)
    assert part("count").text.startswith("step 3 of")
    part("back").click()
    assert part("count").text.startswith("step 2 of")
    lab.js("arguments[0].value = 4; arguments[0].dispatchEvent(new Event('input'))", part("slider"))
    assert part("count").text.startswith("step 4 of")
    assert not other("detail").is_displayed()


def test_a_run_grows_live_and_is_drawn_after_stop(lab, tmp_path):
    lab.open(write_notebook(tmp_path / "live.ipynb", PLAYERS + 'tutorial.Show(player("sleeper", time.Hour))'))
    lab.run_all(wait=False)
    assert "sleeper" in lab.find(".jp-OutputArea img").get_attribute("alt")
    lab.command("notebook:interrupt-kernel")
    lab.wait_until_run()
    stepper(lab, 0)("next").click()
    assert "interrupted" in lab.output(0)


def test_timelines_show_in_an_untrusted_notebook(lab):
    lab.open(PART_2)
    widths = "return [...document.querySelectorAll('.jp-OutputArea img')].map(image => image.naturalWidth)"
    assert any(lab.js(widths) for _ in lab.pages())
    assert all(lab.js(widths))

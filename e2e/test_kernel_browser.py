"""The kernel under JupyterLab in a browser: floods, prompts, a refresh and a second client."""

import pytest
from selenium.webdriver.common.keys import Keys

from sandbox import wait_for, write_notebook


def open_cells(lab, tmp_path, *cells, **options):
    notebook = write_notebook(tmp_path / "cells.ipynb", *cells, **options)
    lab.open(notebook)
    return notebook.name


def stop(lab):
    lab.command("notebook:interrupt-kernel")
    lab.wait_until_run()


def test_100000_lines_all_show(lab, tmp_path):
    open_cells(lab, tmp_path, 'for i := range 100000 { fmt.Println("line", i) }')
    lab.run_all()
    assert lab.output(0).splitlines() == [f"line {i}" for i in range(100000)]


def test_endless_print_can_be_stopped(lab, tmp_path):
    open_cells(lab, tmp_path, 'kept := 42\nfor i := 0; ; i++ { fmt.Println("still going", i) }', "kept")
    lab.run_cell(0, wait=False)
    wait_for(lambda: "Output is cut off" in lab.output(0), "the notice")
    stop(lab)
    lines = lab.output(0).splitlines()
    assert lines[0].startswith("Output is cut off") and lines[1:11] == [f"still going {i}" for i in range(10)]
    assert len(lines) < 30 and "interrupted" in "".join(lines[-5:])
    lab.run_cell(1)
    assert lab.output(1).strip() == "42"


@pytest.mark.parametrize("end", ["error", "stop"])
def test_the_cells_behind_a_failure_do_not_run_and_get_no_number(lab, tmp_path, end):
    open_cells(lab, tmp_path, "1", 'fmt.Scanln()\npanic("oh")', *['fmt.Println("ran")'] * 30)
    lab.run_all(wait=False)
    prompt = lab.find(".jp-Stdin-input")  # by now all the cells are queued
    if end == "error":
        prompt.send_keys(Keys.ENTER)
    else:
        lab.command("notebook:interrupt-kernel")
    prompts = "return [...document.querySelectorAll('.jp-InputPrompt')].map(prompt => prompt.textContent)"
    wait_for(lambda: "[*]:" not in lab.js(prompts), "the cells to end")
    assert lab.js(prompts) == ["[1]:", "[2]:", *["[ ]:"] * 30]
    assert not any(lab.output(cell) for cell in range(2, 32))


def test_prompt_is_answered_in_the_page(lab, tmp_path):
    open_cells(lab, tmp_path, 'var name string\nfmt.Print("Name? ")\nfmt.Scanln(&name)\nfmt.Println("Hello,", name)')
    lab.run_all(wait=False)
    lab.find(".jp-Stdin-input").send_keys("Ada", Keys.ENTER)
    lab.wait_until_run()
    assert lab.output(0).endswith("Hello, Ada\n")


def test_refresh_keeps_the_running_cell_and_the_variables(lab, tmp_path):
    name = open_cells(lab, tmp_path, 'kept := 42\nfor { fmt.Println("tick"); time.Sleep(100 * time.Millisecond) }', "kept")
    lab.run_cell(0, wait=False)
    wait_for(lambda: "tick" in lab.output(0), "the first line")
    lab.js("addEventListener('beforeunload', event => event.stopImmediatePropagation(), true)")
    lab.driver.refresh()
    connected = "return window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.connectionStatus === 'connected'"
    wait_for(lambda: lab.js(connected), "the kernel's connection")
    assert [kernel["execution_state"] for kernel in lab.server.request("/api/kernels")] == ["busy"]
    lab.command("notebook:interrupt-kernel")
    lab.wait_until_open(name)
    lab.run_cell(1)
    assert lab.output(1).strip() == "42"


def test_gofmt_rewrites_its_cell_and_a_table_keeps_text_as_text(lab, tmp_path):
    text = r"<i>$a$ \(b\)"
    open_cells(lab, tmp_path, "%%gofmt\nx:=1+  2", f"map[int]string{{1: `{text}`}}")
    lab.run_all()
    assert lab.js("return jupyterapp.shell.currentWidget.model.cells.get(0).sharedModel.getSource()") == "x := 1 + 2"
    assert [field.text for field in lab.find_all(".jp-OutputArea td")] == ["key", "value", "1", text]

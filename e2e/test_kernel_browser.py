"""The kernel under JupyterLab in a browser: floods, prompts, a refresh and a second client."""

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
    shown = lab.output(0)
    assert shown.splitlines()[:200000] == [f"still going {i}" for i in range(200000)]
    assert "interrupted" in shown[-2000:]
    lab.run_cell(1)
    assert lab.output(1).strip() == "42"


def test_run_all_ends_at_the_first_failure(lab, tmp_path):
    open_cells(lab, tmp_path, "1", "no such thing", *['fmt.Println("ran")'] * 30)
    for _ in range(3):
        lab.run_all()
        assert "ran" not in "".join(lab.output(cell) for cell in range(2, 32))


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

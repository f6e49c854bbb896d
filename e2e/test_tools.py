"""Jupyter's other front ends, and our own commands beside them."""

import json
import os
import shutil
import subprocess
import sys

import nbformat
import pexpect
import pytest

from sandbox import BINARY, NOTEBOOKS, PATIENCE, free_port, run, stop, wait_for, write_notebook

CELLS = ["n := 6", 'fmt.Println("got", n*7)\nfmt.Fprintln(os.Stderr, "careful")\ndisplay.HTML("<b>a\\nb</b>")', "n + 1"]


def outputs(path):
    return [cell.outputs for cell in nbformat.read(path, as_version=4).cells]


def test_papermill(tmp_path):
    run("papermill", write_notebook(tmp_path / "in.ipynb", *CELLS), tmp_path / "out.ipynb")
    assert outputs(tmp_path / "out.ipynb")[1][0].text == "got 42\n"


def test_papermill_and_run_give_the_same_parameters(tmp_path):
    declared, shown = 'ratio, name, waits := 0.5, "", []time.Duration{}', 'fmt.Printf("%v %q %v", ratio/2, name, waits)'
    notebook = nbformat.read(write_notebook(tmp_path / "in.ipynb", declared, shown), as_version=4)
    notebook.cells[0].metadata.tags = ["parameters"]
    nbformat.write(notebook, tmp_path / "in.ipynb")
    values = ["-p", "ratio", "3", "-p", "name", 'é "x"', "-y", "waits: [1s, 2m]"]
    run("papermill", "--language", "python", tmp_path / "in.ipynb", tmp_path / "out.ipynb", *values)
    ours = run(BINARY, "run", "--inplace", tmp_path / "in.ipynb", "-p", "ratio=3", "-p", 'name=é "x"', "-p", 'waits=["1s", "2m"]')
    assert outputs(tmp_path / "out.ipynb")[2][0].text == ours.stdout.strip() == r'1.5 "é \"x\"" [1s 2m0s]'
    nbformat.validate(nbformat.read(tmp_path / "in.ipynb", as_version=4))


def test_papermill_reports_a_failing_cell(tmp_path):
    done = run("papermill", write_notebook(tmp_path / "in.ipynb", "missing()"), tmp_path / "out.ipynb", check=False)
    assert done.returncode != 0
    assert "undefined: missing" in done.stderr


def test_nbconvert_makes_a_page(tmp_path):
    page = run("jupyter", "nbconvert", "--execute", "--to=html", "--stdout", write_notebook(tmp_path / "n.ipynb", *CELLS)).stdout
    assert "got 42" in page
    assert '<span class="o">:=</span>' in page, "the code is not coloured as Go"


def test_run_saves_what_nbconvert_saves(tmp_path):
    theirs = write_notebook(tmp_path / "theirs.ipynb", *CELLS, "missing()")
    ours = shutil.copy(theirs, tmp_path / "ours.ipynb")
    run("jupyter", "nbconvert", "--execute", "--inplace", "--allow-errors", "--ExecutePreprocessor.record_timing=False", theirs)
    run(BINARY, "run", "--inplace", "--allow-errors", ours)
    assert ours.read_text() == theirs.read_text()


def test_a_malformed_display_leaves_the_notebook_valid(tmp_path):
    path = write_notebook(tmp_path / "n.ipynb", 'display.Show(display.Bundle{"text/html": 42})\ndisplay.Bundle{"image/png": nil}')
    assert '"text/html" form is left out' in run(BINARY, "run", "--inplace", path).stderr
    nbformat.validate(nbformat.read(path, as_version=4))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Jupyter opens the browser through a file")
def test_lab_opens_the_browser_on_an_address_and_takes_the_users_options(tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o755)
    port = free_port()
    argv = [BINARY, "lab", tmp_path / "course", "--port", str(port), "--", "--LabApp.default_url=/lab/mine"]
    server = subprocess.Popen(argv, env={**os.environ, "BROWSER": str(browser)}, stdin=subprocess.DEVNULL)
    try:
        address = wait_for(lambda: opened.exists() and opened.read_text(), "the browser to be opened")
    finally:
        stop(server)
    assert address.startswith(f"http://127.0.0.1:{port}/lab/mine?token=")


def test_console():
    console = pexpect.spawn("jupyter", ["console", "--kernel=loopbook", "--simple-prompt"], encoding="utf-8", timeout=PATIENCE)
    with console:
        console.expect_exact("In [1]:")
        console.sendline("n := 6 * 7")
        console.expect_exact("In [2]:")
        console.sendline("n + 1")
        console.expect_exact("43")
        console.expect_exact("In [3]:")
        console.sendeof()
        console.expect("really want to exit")
        console.sendline("y")
        console.expect(pexpect.EOF)
    assert console.exitstatus == 0


def test_doctor_finds_all_in_order():
    rows = run(BINARY, "doctor").stdout.splitlines()[1:]
    parts = ("runtime", "kernel", "jupyter", "slides", "kernelspec", "python")
    assert [row.split()[:2] for row in rows] == [["ok", part] for part in parts]


def test_grade_has_a_row_to_do_for_each_exercise_of_the_tour():
    rows = [json.loads(line) for line in run(BINARY, "grade", "--json", NOTEBOOKS[0]).stdout.splitlines()]
    listed = nbformat.read(NOTEBOOKS[0], as_version=4).metadata.loopbook.exercises
    assert [(row["exercise"], row["passed"], row["status"]) for row in rows] == [(name, False, "todo") for name in listed]

"""The committed notebooks, run by real nbclient."""

import copy
import functools
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from nbclient import NotebookClient

from sandbox import NOTEBOOKS, PART_2, PATIENCE, PING_PONG, PING_PONG_CELLS

CHECK = "application/vnd.loopbook.check+json"
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@functools.cache
def committed(path):
    return nbformat.read(path, as_version=4)


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    """Return a function that gives a notebook after a run. Most of a run is sleep, so they overlap."""

    def execute(path, folder):
        notebook = copy.deepcopy(committed(path))
        return NotebookClient(notebook, timeout=PATIENCE, resources={"metadata": {"path": folder}}).execute()

    with ThreadPoolExecutor(2) as pool:
        runs = {path: pool.submit(execute, path, tmp_path_factory.mktemp(path.stem)) for path in NOTEBOOKS}
        yield lambda path: runs[path].result()


def code_cells(notebook):
    return {cell.id: cell for cell in notebook.cells if cell.cell_type == "code"}


def shown(cell):
    """Return a cell's outputs as (kind, content), however its streams were cut into messages."""
    outputs = []
    for output in cell.outputs:
        if output.output_type != "stream":
            outputs.append((output.output_type, output.get("data") or output.traceback))
        elif outputs and outputs[-1][0] == output.name:
            outputs[-1] = (output.name, outputs[-1][1] + output.text)
        else:
            outputs.append((output.name, output.text))
    return outputs


def comparable(cell):
    if "output-varies" in cell.metadata.get("tags", []):
        return {kind for kind, _ in shown(cell)}
    return shown(cell)


def test_the_course_has_seven_notebooks():
    assert len(NOTEBOOKS) >= 7


@each_notebook
def test_it_is_a_valid_notebook_for_our_kernel(path):
    nbformat.validate(committed(path))
    assert committed(path).metadata.kernelspec.name == "loopbook"


@each_notebook
def test_committed_outputs_are_what_the_kernel_gives(path, fresh):
    saved = code_cells(committed(path))
    for name, cell in code_cells(fresh(path)).items():
        stale = f"cell {name} is stale: run `make notebooks`, or tag it output-varies"
        assert saved[name].execution_count == cell.execution_count, stale
        assert comparable(saved[name]) == comparable(cell), stale


@each_notebook
def test_an_untouched_notebook_has_every_exercise_to_do(path, fresh):
    outputs = [output for cell in code_cells(fresh(path)).values() for output in cell.outputs]
    verdicts = [output.data[CHECK] for output in outputs if CHECK in output.get("data", {})]
    listed = committed(path).metadata.loopbook.exercises
    assert {verdict.exercise: verdict.status for verdict in verdicts} == dict.fromkeys(listed, "todo")


@pytest.mark.parametrize("name", PING_PONG_CELLS)
def test_ping_and_pong_come_in_the_articles_order(name, fresh):
    assert shown(code_cells(fresh(PART_2))[name]) == [("stdout", PING_PONG)]

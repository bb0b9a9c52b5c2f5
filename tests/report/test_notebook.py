from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from pdbench.runtime.messages import NOTICE

ROOT = Path(__file__).parents[2]


@pytest.fixture
def tour():
    return nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)


def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_the_tour_is_stored_without_outputs(tour):
    assert {(len(cell.outputs), cell.execution_count) for cell in code(tour)} == {(0, None)}


@pytest.mark.slow
def test_the_tour_runs_and_shows_each_result_once(tour, tmp_path):
    # Once pyplot is in use, the notebook has a way of its own to show figures.
    after_pyplot = ["import matplotlib.pyplot as plt\nplt.close(plt.figure())", "board.plot()"]
    tour.cells += map(nbformat.v4.new_code_cell, after_pyplot)
    NotebookClient(tour, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()

    plots = [cell for cell in code(tour) if ".plot(" in cell.source]
    assert [["image/png" in output.get("data", {}) for output in cell.outputs] for cell in plots] == [
        [True]
    ] * 7
    for name in ("board", "audit"):
        (cell,) = [cell for cell in code(tour) if cell.source.endswith(f"\n{name}")]
        (output,) = cell.outputs
        assert "<table>" in output.data["text/html"]
        assert NOTICE in output.data["text/html"]
    assert [
        output.text for cell in code(tour) for output in cell.outputs if output.get("name") == "stderr"
    ] == []
    assert list(tmp_path.iterdir()) == []

import re
import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from tests.places import PROJECT, slow

NOTEBOOKS = sorted((PROJECT / "notebooks").glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def pictures(notebook):
    return sum("image/png" in output.get("data", ()) for output in outputs(notebook))


def test_there_are_five():
    assert len(NOTEBOOKS) == 5


@pytest.mark.parametrize("path", [*slow(*NOTEBOOKS[:4]), *NOTEBOOKS[4:]], ids=lambda path: path.stem)
def test_it_runs_in_a_fresh_clone_without_a_warning(path, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    shutil.copytree(PROJECT / "configs", tmp_path / "configs")
    (tmp_path / "notebooks").mkdir()
    stored, notebook = (nbformat.read(path, as_version=4) for _ in range(2))
    NotebookClient(notebook, timeout=600).execute(cwd=tmp_path / "notebooks")
    assert [output.text for output in outputs(notebook) if output.get("name") == "stderr"] == []
    assert pictures(notebook) == pictures(stored) > 0


@each_notebook
def test_it_is_stored_as_run_from_top_to_bottom_with_nobodys_folders_in_it(path):
    notebook = nbformat.read(path, as_version=4)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    texts = [output.get("text") or output.data.get("text/plain", "") for output in outputs(notebook)]
    assert not [text for text in texts if re.search(r"(^|[\s'\"(])(/\w+/|[A-Z]:\\)", text)]


@each_notebook
def test_its_prose_leaves_the_figures_to_the_cells(path):
    prose = [cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "markdown"]
    assert not [text for text in prose if re.search(r"\d", text)]

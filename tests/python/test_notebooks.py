"""The installed notebooks run in a real kernel, and show what their text says."""

import nbformat
import pytest
from nbclient import NotebookClient

import weir

CLAIMS = {
    "1-dam-break": """
        front = np.interp(measured["T"], series.index * np.sqrt(2 * 9.81 / width), series["front"] / width)
        assert np.all(front > measured["Z"]) and np.all(front < 1.2 * measured["Z"])
        assert sim["pressure"].max() < 0.75 * 2943
    """,
    "2-your-wall": """
        assert (errors.loc["my-wall"] < 0.01).all() and (errors.iloc[1] > 3 * errors.loc["my-wall"]).all()
    """,
    "3-still-the-tank": """
        assert left < 0.02 and free.loc[3:, "kinetic_energy"].max() > 0.8 * free["kinetic_energy"].iloc[0]
    """,
}


@pytest.mark.parametrize("name", sorted(path.stem for path in weir.EXAMPLES.glob("notebooks/*.ipynb")) or ["absent"])
def test_a_notebook_runs(name: str) -> None:
    notebook = nbformat.read(weir.EXAMPLES / "notebooks" / f"{name}.ipynb", 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    notebook.cells.append(nbformat.v4.new_code_cell(CLAIMS[name]))
    pages: list[str] = []

    class Client(NotebookClient):
        def process_message(self, msg: dict, cell: nbformat.NotebookNode, cell_index: int) -> object:
            pages.append(msg["content"].get("data", {}).get("text/html", ""))
            return super().process_message(msg, cell, cell_index)

    Client(notebook, timeout=600).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 2
    if name != "3-still-the-tank":
        assert any(page.startswith("<progress") for page in pages) and any(page.startswith("<iframe") for page in pages)

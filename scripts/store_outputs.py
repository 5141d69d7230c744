"""Run notebooks and store their text outputs, which nbval then holds them to.

Pictures and widget state are left out: the book makes them afresh at every build. The prose is
laid out with one sentence on a line.
"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from scripts.sentences import one_to_a_line

ROOT = Path(__file__).parent.parent


def store(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = one_to_a_line(cell.source)
        for output in cell.get("outputs", []):
            if "data" in output:
                output.data, output.metadata = {"text/plain": output.data["text/plain"]}, {}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    everything = [
        ROOT / "index.ipynb",
        *ROOT.glob("chapters/*.ipynb"),
        *ROOT.glob("appendices/*.ipynb"),
    ]
    for name in sys.argv[1:] or everything:
        store(Path(name))

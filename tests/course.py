"""The lessons, and the marks that docs/lessons.md gives their cells."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

ROOT = Path(__file__).resolve().parent.parent
NOTEBOOKS = ROOT / "notebooks"
LESSONS = sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb"))

SOLUTION = re.compile(
    r"<details>\n<summary>Solution</summary>\n\n.*?^```go\n(.*?)\n```\n.*\n</details>\s*", re.M | re.S
)


def read(lesson: str) -> NotebookNode:
    """Return a lesson as it is saved."""
    notebook: NotebookNode = nbformat.read(NOTEBOOKS / f"{lesson}.ipynb", as_version=4)  # type: ignore[no-untyped-call]
    return notebook


def tagged(notebook: NotebookNode, tag: str) -> list[int]:
    """Return the indices of the cells that carry tag."""
    return [i for i, cell in enumerate(notebook.cells) if tag in cell.metadata.get("tags", [])]


def solved(lesson: str) -> NotebookNode:
    """Return a lesson with each exercise's solution in place of its blank."""
    notebook = read(lesson)
    for i in tagged(notebook, "exercise"):
        solution = SOLUTION.fullmatch(notebook.cells[i + 2].source)
        if solution is None:
            raise ValueError(f"{lesson}: cell {i + 3} is not a folded solution")
        notebook.cells[i].source = solution[1]
    return notebook

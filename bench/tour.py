"""Times the jobs of bench/tour compiled, in a cell and in the live book, and prints a Markdown table.

usage: python bench/tour.py GPNB [PATTERN...]

A cell's times are taken inside it, so they leave out the round trip, which is the same for every job.
"""

import fnmatch
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import browser
from cells import as_cell
from compare import ROOT, duration
from live_page import LivePage, serve
from nbformat.v4 import new_code_cell, new_notebook

run = partial(subprocess.run, check=True, capture_output=True, text=True)
JOBS = as_cell([ROOT / "bench" / "tour" / name for name in ("data.go", "jobs.go")])


def write_notebook(path: Path, sources: list[str]) -> Path:
    notebook = new_notebook(cells=[*map(new_code_cell, sources)])  # type: ignore[no-untyped-call]
    path.write_text(json.dumps(notebook))
    return path


def in_cell(gpnb: str, folder: Path, code: str) -> str:
    """Returns what some code prints, after the jobs."""
    run([gpnb, "run", "--out", folder / "ran", write_notebook(folder / "job.ipynb", [JOBS, code])], cwd=folder)
    outputs = json.loads((folder / "ran" / "job.ipynb").read_text())["cells"][1]["outputs"]
    return "".join("".join(output["text"]) for output in outputs if output["output_type"] == "stream")


def main(gpnb: str, patterns: list[str], folder: Path) -> None:
    browser.PATIENCE_SECONDS = 600
    run(["go", "build", "-o", folder / "tour", "./bench/tour"], cwd=ROOT)
    run([gpnb, "export", "--live", "--out", folder / "book", write_notebook(folder / "tour.ipynb", [JOBS, "1"])])
    names = in_cell(gpnb, folder, "for _, name := range names() { fmt.Println(name) }").split()
    print("| Job | From Go | From a cell | In the browser |\n|---|--:|--:|--:|")
    with serve(folder / "book", []) as url, browser.Browser() as window:
        page = LivePage(window, f"{url}tour.html")
        for name in (name for name in names if any(fnmatch.fnmatch(name, pattern) for pattern in patterns)):
            code = f'fmt.Println(seconds("{name}"), "s")'
            times = (
                run([folder / "tour", name]).stdout.removeprefix(name),
                in_cell(gpnb, folder, code),
                page.run(page.cells()[1], code),
            )
            print(f"| {name} |", " | ".join(duration(float(time.split()[0])) for time in times), "|", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(str(Path(sys.argv[1]).resolve()), sys.argv[2:] or ["*"], Path(scratch))

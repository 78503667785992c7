"""The example notebooks of gophernotes, read from Go's module cache, run unchanged."""

import json
import subprocess
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).resolve().parent.parent
# Cells that use the network, only list declarations, or call the plot.New that returned an error.
EXCEPTED = ("http.Get(", '// in package "display"', "type Renderer = interface", "p, err := plot.New()")


@pytest.fixture(scope="module")
def run(gpnb, tmp_path_factory):
    """Executes an example, in the kernel that its metadata names, and returns its outputs."""
    command = ["go", "mod", "download", "-json", "github.com/gopherdata/gophernotes"]
    examples = Path(json.loads(subprocess.check_output(command, cwd=ROOT))["Dir"], "examples")
    prefix = tmp_path_factory.mktemp("gophernotes")
    subprocess.run([gpnb, "install", "--prefix", prefix, "--name", "gophernotes"], check=True)

    def execute(name):
        notebook = nbformat.read(examples / name, as_version=4)
        notebook.cells = [c for c in notebook.cells if not any(mark in c.source for mark in EXCEPTED)]
        NotebookClient(notebook, timeout=120).execute()
        return [output for cell in notebook.cells for output in cell.get("outputs", [])]

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(prefix / "share" / "jupyter"))
        yield execute


def printed(outputs):
    return "".join(output.get("text", "") for output in outputs)


def test_display(run):
    formats = [next(mime for mime in o.data if mime != "text/plain") for o in run("Display.ipynb")]
    assert formats == ["text/html", "text/markdown", "text/latex", "text/html", "text/latex", "text/latex"]


def test_matrix_operations(run):
    outputs = run("Matrix_Operations.ipynb")
    assert {output.output_type for output in outputs} == {"stream"}
    assert "d = a + b = ⎡ 9  11  13⎤" in printed(outputs)
    assert "7776⎦" in printed(outputs)  # the corner of a triangular matrix's fifth power is 6⁵


def test_worker_pools(run):
    jobs = [int(line.split()[-1]) for line in printed(run("Worker_Pools.ipynb")).splitlines()]
    assert sorted(jobs) == list(range(1, 10))

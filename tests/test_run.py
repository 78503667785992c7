"""gpnb run, as a user calls it, against nbformat and nbclient."""

import signal
import subprocess

import nbformat
import pytest
from browser import wait_for
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, *sources):
    metadata = {"kernelspec": {"name": "gpnb", "display_name": "Go", "language": "go"}, "mine": {"kept": 1.0}}
    notebook = new_notebook(cells=[new_markdown_cell("# 題"), *map(new_code_cell, sources)], metadata=metadata)
    nbformat.write(notebook, name)
    return notebook


def run(gpnb, *arguments):
    return subprocess.run([gpnb, "run", *arguments], capture_output=True, text=True, env={})


def test_writes_what_jupyter_would(gpnb, tmp_path):
    notebook = save(
        "a.ipynb",
        'import ("fmt"; "os"; "math"; "github.com/gpnb/gpnotes/gpnb"; "github.com/gpnb/gpnotes/gpnb/table")',
        'for i := range 3 { fmt.Println("<", i) }\nfmt.Fprint(os.Stderr, "é")\n6 * 7',
        'gpnb.Show(table.Of("x", 1, 2))\ngpnb.Plot(math.Sin, 0, 6)',
        "",
    )
    assert run(gpnb, "a.ipynb").returncode == 0
    NotebookClient(notebook, record_timing=False, coalesce_streams=True, startup_timeout=600).execute()
    assert (tmp_path / "a.ipynb").read_text() == nbformat.writes(notebook) + "\n"


def test_failure_is_named_and_notebooks_share_nothing(gpnb, tmp_path):
    save("a.ipynb", "x := 1")
    save("b.ipynb", "y := 2", "x + y")
    before = (tmp_path / "b.ipynb").read_bytes()
    result = run(gpnb, "a.ipynb", "b.ipynb")
    assert result.returncode == 1
    assert "b.ipynb: cell 3 (In [2]: x + y)" in result.stderr and "undefined: x" in result.stderr
    assert (tmp_path / "b.ipynb").read_bytes() == before

    assert run(gpnb, "--out", "out", "b.ipynb").returncode == 1
    partial = nbformat.read("out/b.ipynb", as_version=4)
    nbformat.validate(partial)
    assert partial.cells[2].outputs[0].ename == "CompileError"


def test_interrupt_leaves_the_notebook_as_it_was(gpnb, tmp_path):
    save("a.ipynb", 'import "os"\nos.WriteFile("started", nil, 0o666)\nfor {}')
    before = (tmp_path / "a.ipynb").read_bytes()
    with subprocess.Popen([gpnb, "run", "a.ipynb"], stderr=subprocess.PIPE, text=True) as process:
        wait_for(lambda: (tmp_path / "started").exists() or process.poll() is not None, "the cell to start")
        process.send_signal(signal.SIGINT)
        assert "Interrupted" in process.communicate()[1]
    assert process.returncode == 1
    assert (tmp_path / "a.ipynb").read_bytes() == before


def test_a_figure_that_fails_in_a_loop_fails_the_cell(gpnb):
    save(
        "a.ipynb",
        'import ("errors"; "github.com/gpnb/gpnotes/gpnb")',
        'for range 2 { gpnb.Show(gpnb.Plot(errors.New("no data"))) }',
    )
    assert run(gpnb, "--out", "out", "a.ipynb").returncode == 1
    (output,) = nbformat.read("out/a.ipynb", as_version=4).cells[2].outputs
    assert output.ename == "Error" and "no data" in output.evalue

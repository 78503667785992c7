"""gpnb install."""

import json
import os
import shutil
import subprocess

import pytest
from kernel_fixture import failure, ok, running_kernel


def install(binary, *arguments, **options):
    return subprocess.run([binary, "install", *arguments], capture_output=True, text=True, **options)


@pytest.fixture
def data(gpnb, tmp_path, monkeypatch):
    """The folder of the user's own kernels."""
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data" / "kernels"


def test_the_kernel_needs_neither_go_nor_the_installer(gpnb, data, tmp_path, monkeypatch):
    copy = shutil.copy(gpnb, tmp_path)
    monkeypatch.setenv("PATH", "")
    assert install(copy, "--name", "Mine").returncode == 0
    os.remove(copy)
    assert {"kernel.json", "logo-32x32.png", "logo-64x64.png", "logo-svg.svg"} < set(os.listdir(data / "mine"))
    with running_kernel("mine") as kernel:
        kernel.require_state()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--name", "../x"], "cannot name"), (["--without", "a.b/c"], "never added"), (["--with=-x"], "not a package")],
)
def test_bad_arguments_write_nothing(gpnb, data, arguments, cause):
    run = install(gpnb, *arguments)
    assert run.returncode == 1 and cause in run.stderr
    assert not data.exists()


def test_with(gpnb, data, tmp_path):
    (module := tmp_path / "my code").mkdir()
    (module / "go.mod").write_text("module example.com/units\n\ngo 1.22\n")
    (module / "units.go").write_text(
        "package units\n\n// Kelvin converts from Celsius.\nfunc Kelvin(c float64) float64 { return c + 273.15 }\n"
    )
    run = install(gpnb, "--name=more", "--with=example.com/units", "--with=hash/adler32", cwd=module)
    assert run.returncode == 0, run.stderr
    run = install(gpnb, "--name=more", "--with=golang.org/x/text/width", "--without=hash/adler32", cwd=tmp_path)
    assert run.returncode == 0, run.stderr

    # Neither a failed build nor a plain install costs the kernel its packages.
    (broken := module / "broken").mkdir()
    (broken / "broken.go").write_text("package broken\n\nvar X int = undefined\n")
    run = install(gpnb, "--name=more", "--with", broken)
    assert run.returncode == 1 and "undefined" in run.stderr
    assert install(gpnb, "--name=more", env={**os.environ, "PATH": ""}).returncode == 0

    spec = json.loads((data / "more" / "kernel.json").read_text())
    assert spec["metadata"]["gpnb"]["with"] == [str(module), "golang.org/x/text/width"]
    with running_kernel("more") as kernel:
        cell = """import ("example.com/units"; "golang.org/x/text/width")
fmt.Print(units.Kelvin(1), width.Narrow.String("Ａ"))"""
        assert ok(kernel, cell).stream() == "274.15A"
        assert "from Celsius" in kernel.reply(kernel.client.inspect("units.Kelvin"))["data"]["text/plain"]
        assert "--with hash/adler32 --name more" in failure(kernel, 'import "hash/adler32"')["evalue"]

    # gpnb run has the packages of the user's default kernel.
    (data / "more").rename(data / "gpnb")
    cell = {"cell_type": "code", "source": 'import "example.com/units"\nunits.Kelvin(2)'}
    (notebook := tmp_path / "mine.ipynb").write_text(json.dumps({"nbformat": 4, "cells": [cell]}))
    subprocess.run([gpnb, "run", notebook], check=True)
    assert "275.15" in notebook.read_text()

"""What Windows does in its own way, under Wine. Jupyter's clients are this machine's."""

import json
import os
import re
import shutil
import signal
import subprocess

import psutil
import pytest
from course import ROOT
from kernel_fixture import await_output, eventually, failure, ok, running_kernel

WINE = ROOT / "scripts" / "wine"

pytestmark = pytest.mark.skipif(not shutil.which("wine"), reason="needs Wine")


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture(scope="module", autouse=True)
def wine_stays_up():
    """Wine's server ends with its last program, and drops one that starts just then. So a shell waits throughout."""
    with subprocess.Popen([WINE, "cmd"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as shell:
        assert shell.stdout.readline(), "Wine did not start"
        yield
        shell.communicate(b"exit\r\n")


@pytest.fixture(scope="module")
def exe(tmp_path_factory):
    """The path of gpnb.exe. GPNB_EXE names one already built."""
    if "GPNB_EXE" in os.environ:
        return os.environ["GPNB_EXE"]
    binary = tmp_path_factory.mktemp("bin") / "gpnb.exe"
    command = ["go", "build", "-o", binary, "./kernelspec/cmd/gpnb"]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"GOOS": "windows"}, check=True)
    return binary


@pytest.fixture
def installed(exe, tmp_path, monkeypatch):
    """The folder of the kernel that gpnb.exe has installed, which this machine's Jupyter finds as "wine"."""
    monkeypatch.setenv("JUPYTER_DATA_DIR", windows_path(tmp_path / "windows"))
    subprocess.run([WINE, exe, "install"], check=True)
    folder = tmp_path / "windows" / "kernels" / "gpnb"
    spec = json.loads((folder / "kernel.json").read_text())
    assert spec["argv"][0] == windows_path(folder / "gpnb.exe")
    spec["argv"] = ["env", "-u", "JPY_PARENT_PID", str(WINE), *spec["argv"]]  # Windows would take it for a handle
    (tmp_path / "kernels" / "wine").mkdir(parents=True)
    (tmp_path / "kernels" / "wine" / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    return folder


@pytest.fixture
def kernel(installed):
    with running_kernel("wine") as running:
        yield running


def save(path, source):
    path.write_text(json.dumps({"nbformat": 4, "cells": [{"cell_type": "code", "source": source}]}))


def test_input_after_a_slow_cell_and_the_stop_button(kernel):
    ok(kernel, "time.Sleep(200 * time.Millisecond)")
    read = "var s string\nfmt.Scan(&s)\nfmt.Print(s)"
    for line in ("é", None, "日本語"):
        msg_id = kernel.client.execute(read, allow_stdin=True)
        kernel.receive(kernel.client.stdin_channel, msg_id, "input_request")
        if line:
            kernel.client.input(line)
            assert kernel.finish(msg_id).stream() == line
        else:
            kernel.manager.interrupt_kernel()
            assert kernel.finish(msg_id).reply["ename"] == "Interrupted"
    msg_id = kernel.client.execute('fmt.Println("in"); for {}')
    await_output(kernel, msg_id)
    kernel.manager.interrupt_kernel()
    assert kernel.reply(msg_id)["ename"] == "Interrupted"
    kernel.require_state()


def test_commands_and_memory(kernel):
    assert ok(kernel, "$ echo é").stream() == "é\r\n"
    assert re.fullmatch(
        r"C:\\users\\[^\\]+\\Documents", ok(kernel, "%cd ~\\Documents\ndir, _ := os.Getwd()\nfmt.Print(dir)").stream()
    )
    refusal = failure(kernel, "len(make([]float64, 1<<40))")["evalue"]
    usable = float(re.search(r"([\d.]+) GB can be used", refusal)[1])
    assert usable == pytest.approx(0.75 * psutil.virtual_memory().total / 1e9, abs=0.2)


def test_patterns_are_expanded(exe, tmp_path):
    for name in ("a", "b"):
        save(tmp_path / f"{name}.ipynb", "6 * 7")
    subprocess.run([WINE, exe, "run", "--out", "out", "*.ipynb"], cwd=tmp_path, check=True)
    assert ["42" in (tmp_path / "out" / f"{name}.ipynb").read_text() for name in ("a", "b")] == [True, True]


def test_installing_while_a_kernel_runs(exe, installed, tmp_path):
    newer = shutil.copy(exe, tmp_path / "newer.exe")
    with newer.open("ab") as file:
        file.write(b"newer")
    with running_kernel("wine") as kernel:
        subprocess.run([WINE, newer, "install"], check=True)
        assert (installed / "gpnb.exe").read_bytes().endswith(b"newer")
        kernel.require_state()
    subprocess.run([WINE, newer, "install"], check=True)
    assert not list(installed.glob(".*")), "the old binary is still there"


def test_ctrl_c_waits_for_the_child(exe, installed, tmp_path):
    # gpnb run hands over to a kernel with added packages, as gpnb lab does to JupyterLab.
    spec = json.loads((installed / "kernel.json").read_text())
    spec["metadata"]["gpnb"] = {"with": ["net"]}
    (installed / "kernel.json").write_text(json.dumps(spec))
    cell = """import ("os"; "time")
os.WriteFile("started", nil, 0o666)
for { if _, err := os.Stat("finish"); err == nil { break }; time.Sleep(10 * time.Millisecond) }"""
    save(tmp_path / "a.ipynb", cell)
    with subprocess.Popen([WINE, exe, "run", "a.ipynb"], cwd=tmp_path, stdin=subprocess.DEVNULL) as parent:
        try:
            eventually((tmp_path / "started").exists, "the cell's start")
            parent.send_signal(signal.SIGINT)  # which Wine makes a Ctrl-C for this process alone
            with pytest.raises(subprocess.TimeoutExpired):
                parent.wait(1)
        finally:
            (tmp_path / "finish").touch()
    assert parent.returncode == 0


# Wine has neither Go nor Python. This Go can make only the portable build, and does so by copying.
STAND_INS = {
    "go.cmd": """@echo off
if "%1"=="version" exit /b 0
if not "%5"=="portable" exit /b 1
copy "%~dp0built.exe" "%~3\\bin\\gpnb.exe" >nul
""",
    "jupyter-lab.cmd": "@echo JupyterLab %*\n",
}


@pytest.mark.parametrize(("arguments", "lessons"), [([], "lessons"), (["mine", "--", "--no-browser"], "mine")])
def test_the_first_command(exe, tmp_path, monkeypatch, arguments, lessons):
    clone, tools = tmp_path / "my clone", tmp_path / "tools"
    for folder in (clone / "scripts", clone / "bin", tools):
        folder.mkdir(parents=True)
    shutil.copy(ROOT / "scripts" / "lab.cmd", clone / "scripts")
    shutil.copy(exe, tools / "built.exe")
    for name, text in STAND_INS.items():
        (tools / name).write_text(text, newline="\r\n")
    monkeypatch.setenv("WINEPATH", windows_path(tools))
    monkeypatch.setenv("JUPYTER_DATA_DIR", windows_path(tmp_path / "data"))

    run = subprocess.run([WINE, "cmd", "/c", r"scripts\lab.cmd", *arguments], cwd=clone, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert windows_path(clone / lessons) in run.stdout and "/lab/tree/00-start.ipynb" in run.stdout
    assert ("--no-browser" in run.stdout) == bool(arguments)
    assert (clone / lessons / "data" / "mcycle.csv").exists()
    assert (tmp_path / "data" / "kernels" / "gpnb" / "gpnb.exe").exists()

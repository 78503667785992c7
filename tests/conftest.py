"""What every test of the installed product needs: the binary and its kernel."""

import os
import subprocess
from pathlib import Path

import pytest
from kernel_fixture import running_kernel

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def gpnb(tmp_path_factory):
    """The path of the gpnb binary, whose kernel "gpnb" Jupyter now finds. GPNB names one already built."""
    prefix = tmp_path_factory.mktemp("prefix")
    binary = Path(os.environ.get("GPNB", prefix / "gpnb")).resolve()
    if "GPNB" not in os.environ:
        subprocess.run(["go", "build", "-o", binary, "./kernelspec/cmd/gpnb"], cwd=ROOT, check=True)
    subprocess.run([binary, "install", "--prefix", prefix], check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(prefix / "share" / "jupyter"))
        patch.setenv("JUPYTER_RUNTIME_DIR", str(prefix / "runtime"))
        yield binary


@pytest.fixture
def kernel(gpnb):
    """A fresh kernel, as kernel_fixture.running_kernel describes it."""
    with running_kernel() as running:
        yield running

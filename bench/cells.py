"""The benchmark jobs as cells: ours in the Go kernel, and the peers' in ipykernel."""

import json
import os
import re
import subprocess
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from jupyter_client.manager import run_kernel


def execute(client: Any, code: str) -> str:
    """Runs a cell, and returns the text of its last expression."""
    shown = [""]

    def collect(message: dict[str, Any]) -> None:
        if message["msg_type"] == "execute_result":
            shown.append(message["content"]["data"]["text/plain"])

    reply = client.execute_interactive(code, output_hook=collect, timeout=600)["content"]
    if reply["status"] != "ok":
        raise RuntimeError(f"{reply['ename']}: {reply['evalue']}")
    return shown[-1]


def value(client: Any, code: str) -> float:
    return float(execute(client, code))


def as_cell(files: list[Path]) -> str:
    """Joins the files of a Go package into one cell."""
    parts = [re.split(r"^import \((.*?)^\)", file.read_text(), maxsplit=1, flags=re.M | re.S) for file in files]
    imports = sorted({path for _, block, _ in parts for path in block.split()})
    return "import (\n" + "\n".join(imports) + "\n)\n" + "".join(code for _, _, code in parts)


class Kernels:
    """Both kernels, with the jobs loaded. They run until the stack is closed."""

    def __init__(self, stack: ExitStack, root: Path, directory: Path) -> None:
        binary = directory / "gpnb"
        subprocess.run(["go", "build", "-o", binary, "./kernelspec/cmd/gpnb"], cwd=root, check=True)
        subprocess.run([binary, "install", "--prefix", directory], check=True, stdout=subprocess.DEVNULL)
        os.environ["JUPYTER_PATH"] = str(directory / "share" / "jupyter")
        self.directory = directory
        self.go = stack.enter_context(run_kernel(kernel_name="gpnb"))
        self.python = stack.enter_context(run_kernel(kernel_name="python3", cwd=root / "bench"))
        execute(self.go, as_cell(sorted((root / "bench" / "jobs").glob("*.go"))))
        execute(self.python, "import peers")

    def prepare(self, job: str, seed: int, peers: list[str]) -> dict[str, Callable[[], float]]:
        """Returns, for each peer and for gpnb, what sends the job's cell and waits for its result."""
        execute(self.go, f"run := Prepare({json.dumps(str(self.directory))}, {json.dumps(job)})")
        execute(self.python, f"run = peers.prepare({job!r}, {seed}).peers")
        cells = {peer: (self.python, f"float(run[{peer!r}]())") for peer in peers} | {"gpnb": (self.go, "run()")}
        return {name: partial(value, *cell) for name, cell in cells.items()}

"""Times the figure of a posterior against the same figure in matplotlib, best of ten each.

usage: python bench/plot/compare.py

Both draw the mean, two bands, the data, any sample paths and a legend on 1280 x 760 pixels. Our time includes the
prediction and the sampling; matplotlib is handed their results. In "notebook" we make SVG and PNG, matplotlib only PNG.
"""

import io
import json
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

Array = NDArray[np.float64]
NOISE, REPEAT = 0.25, 10
JOBS = {"plot-small": (10, 200, 3), "plot-large": (500, 1000, 0)}  # rows, grid points, sample paths


def drawing(x: Array, y: Array, grid: Array, count: int) -> Callable[[str], None]:
    def kernel(a: Array, b: Array) -> Array:
        return np.exp(-0.5 * np.subtract.outer(a, b) ** 2)

    weights = np.linalg.solve(kernel(x, x) + NOISE**2 * np.eye(len(x)), kernel(x, grid)).T
    mean, cov = weights @ y, kernel(grid, grid) - weights @ kernel(x, grid)
    bands = [1.96 * np.sqrt(np.diag(cov) + extra) for extra in (0, NOISE**2)]
    paths = np.random.default_rng(2).multivariate_normal(mean, cov, count, check_valid="ignore", method="eigh")

    def draw(ending: str) -> None:
        figure = Figure(figsize=(6.4, 3.8), dpi=200)
        axes = figure.subplots()
        axes.plot(grid, mean, label="mean")
        for half, label in zip(bands, ["95% of f", "95% of new observations"], strict=True):
            axes.fill_between(grid, mean - half, mean + half, alpha=0.2, label=label)
        for path in paths:
            axes.plot(grid, path, linewidth=0.8)
        axes.errorbar(x, y, 1.96 * NOISE if count else None, fmt="k.", label="data")
        axes.set(xlabel="x", ylabel="f")
        axes.legend(loc="upper center", ncols=4)
        figure.savefig(io.BytesIO(), format=ending)

    return draw


def main(program: Path) -> None:
    subprocess.run(["go", "build", "-o", program, "."], cwd=Path(__file__).parent, check=True)
    for job, (rows, points, count) in JOBS.items():
        random = np.random.default_rng(1)
        x, grid = random.uniform(0, 10, rows), np.linspace(0, 10, points)
        y = np.sin(x) + random.normal(0, NOISE, rows)
        task = {"X": list(x), "Y": list(y), "Grid": list(grid), "Noise": NOISE, "Paths": count, "Repeat": REPEAT}
        times = json.loads(subprocess.check_output([program], input=json.dumps(task), text=True))
        draw = drawing(x, y, grid, count)
        for name, ours in times.items():
            theirs = min(timeit.repeat(partial(draw, "svg" if name == "svg" else "png"), number=1, repeat=REPEAT))
            result = {"job": f"{job}-{name}", "matplotlib": theirs, "gpnb": ours, "ratio": round(theirs / ours, 2)}
            print(json.dumps(result))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder) / "plot")

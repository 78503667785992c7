"""Times table.ReadCSV against pandas.read_csv on the same files, best of three each.

usage: python bench/csv/compare.py DIR    (DIR keeps the files, about 400 MB, between runs)
"""

import json
import math
import subprocess
import sys
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd


def numbers(rows: int) -> pd.DataFrame:
    values = np.random.default_rng(1).normal(100, 50, (rows, 10))
    return pd.DataFrame(values, columns=[f"x{j}" for j in range(10)])


def measured(rows: int) -> pd.DataFrame:
    return numbers(rows).round(2)


def mixed(rows: int) -> pd.DataFrame:
    """A date, a label and ten measurements of which some are missing."""
    frame = measured(rows)
    frame = frame.mask(frame < 0)
    frame.insert(0, "site", [f"site {chr(65 + i % 26)}" for i in range(rows)])
    frame.insert(0, "time", pd.date_range("2000-01-01", periods=rows, freq="min"))
    return frame


# Each job has its table, how the file is written, and what pandas must be told to read it. We are told nothing.
JOBS: dict[str, tuple[Callable[[], pd.DataFrame], dict[str, Any], dict[str, Any]]] = {
    "csv-small": (partial(measured, 1_000), {}, {}),
    "csv-short-numbers": (partial(measured, 1_570_000), {}, {}),
    "csv-full-precision": (partial(numbers, 545_000), {}, {}),
    "csv-decimal-comma": (partial(measured, 1_570_000), {"sep": ";", "decimal": ","}, {"sep": ";", "decimal": ","}),
    "csv-dates-and-labels": (partial(mixed, 1_120_000), {}, {"parse_dates": ["time"]}),
}


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    program = folder / "csv"
    subprocess.run(["go", "build", "-o", program, "."], cwd=Path(__file__).parent, check=True)
    for job, (make, written, told) in JOBS.items():
        path = folder / f"{job}.csv"
        if not path.exists():
            make().to_csv(path, index=False, **written)
        read = partial(pd.read_csv, path, **told)
        theirs = min(timeit.repeat(read, number=1, repeat=3))
        ours, check = map(float, subprocess.check_output([program, path]).split())
        if not math.isclose(check, read().select_dtypes("number").sum().sum(), rel_tol=1e-9):
            sys.exit(f"{job}: the two readers disagree")
        size = round(path.stat().st_size / 1e6, 2)
        print(json.dumps({"job": job, "MB": size, "pandas": theirs, "gpnb": ours, "ratio": round(theirs / ours, 2)}))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())

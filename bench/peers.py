"""Time scikit-learn, GPyTorch and plain SciPy on the benchmark jobs of docs/performance.md.

usage: peers.py DIR [--seed N] [JOB ...]

Writes each job's inputs to DIR/<job>.*.csv, so that scripts/bench reads the same numbers,
and prints one JSON line for each job and peer: the best time and the job's check value.
With no JOB it runs the ten main ones.
"""

import argparse
import json
import os
import time
import warnings
from collections.abc import Callable
from pathlib import Path

# These two pin OpenBLAS to older, slower kernels; a peer gets its best.
os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)
if "PEERS_WITHOUT_AVX512" in os.environ:
    # On a newer processor OpenBLAS's AVX2 kernels can crash unless they are given the cache size too.
    os.environ.update(OPENBLAS_CORETYPE="Haswell", OPENBLAS_L2_SIZE="512")

import gp_peers
import mixture_peers
import numpy as np
from job import Job, Setup

warnings.simplefilter("ignore")

MAIN: dict[str, Job] = gp_peers.MAIN | mixture_peers.MAIN
FEATURES: dict[str, Job] = gp_peers.FEATURES | mixture_peers.FEATURES
JOBS = MAIN | FEATURES


def prepare(job: str, seed: int) -> Setup:
    return JOBS[job].make(np.random.default_rng(seed))


def write_inputs(directory: Path, job: str, setup: Setup) -> None:
    for name, values in setup.files.items():
        np.savetxt(directory / f"{job}.{name}.csv", values, delimiter=",", fmt="%.17g")


def best_time(run: Callable[[], float], budget: float = 1.5) -> tuple[float, float]:
    """The fastest of at least two runs, repeated until the budget in seconds is spent, and the check value."""
    best, spent, runs, check = float("inf"), 0.0, 0, 0.0
    while runs < 2 or spent < budget:
        start = time.perf_counter()
        check = run()
        seconds = time.perf_counter() - start
        best, spent, runs = min(best, seconds), spent + seconds, runs + 1
    return best, float(check)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dir", type=Path)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(JOBS))
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_intermixed_args()
    args.dir.mkdir(parents=True, exist_ok=True)
    for job in args.jobs or MAIN:
        setup = prepare(job, args.seed)
        write_inputs(args.dir, job, setup)
        for peer, run in setup.peers.items():
            seconds, check = best_time(run)
            print(json.dumps({"job": job, "peer": peer, "seconds": seconds, "check": check}), flush=True)


if __name__ == "__main__":
    main()

"""Time this project beside its peers in one run, and print the ratios as a Markdown table.

usage: compare.py [--features] [--cells] [--no-avx512] [--seed N] [PATTERN ...]

With no PATTERN, such as 'em-*', it runs the ten main jobs, or with --features all the others.
It exits with 1 if a check value differs or a ratio is below its target.
"""

import argparse
import fnmatch
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Timings = dict[str, tuple[float, float]]  # for each side, seconds and the check value

# Each library reads its variable as it loads.
WITHOUT_AVX512 = {
    "GODEBUG": "cpu.avx512f=off",
    "PEERS_WITHOUT_AVX512": "1",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "ATEN_CPU_CAPABILITY": "avx2",
}


def duration(seconds: float) -> str:
    for unit, size in ("s", 1), ("ms", 1e-3):
        if seconds >= 0.9995 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-6:.3g} µs"


def compiled(directory: Path, job: str, budget: float) -> tuple[float, float]:
    command = [str(ROOT / "bin" / "bench"), f"-budget={budget}s", str(directory), job]
    line = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return line["seconds"], line["check"]


def row(
    job: str, size: tuple[int, ...], target: float, timings: Timings, agrees: Callable[[float, float], bool]
) -> bool:
    """Prints a job's line, and returns whether all is well."""
    ours, check = timings.pop("gpnb")
    peer = min(timings, key=lambda name: timings[name][0])
    ratio = timings[peer][0] / ours
    faults = [
        f"check {check:.9g}, {name} {value:.9g}" for name, (_, value) in timings.items() if not agrees(check, value)
    ]
    if ratio < target:
        faults.append("below target")
    cells = job, ", ".join(map(str, size)), duration(ours), f"{peer} {duration(timings[peer][0])}", f"{ratio:.1f}×"
    print("|", " | ".join(cells), f"| {target:g}× {'; '.join(faults)}".rstrip(), "|", flush=True)
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("patterns", nargs="*", metavar="PATTERN")
    parser.add_argument("--features", action="store_true", help="every other feature, at two sizes")
    parser.add_argument("--cells", action="store_true", help="time a cell's round trip, the peers' in ipykernel")
    parser.add_argument("--no-avx512", action="store_true", help="on both sides; the target is then to be ahead")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.no_avx512:
        os.environ.update(WITHOUT_AVX512)
    import peers

    jobs = [job for job in peers.JOBS if any(fnmatch.fnmatch(job, pattern) for pattern in args.patterns)]
    if args.patterns and not jobs:
        parser.error("no job matches")
    well = True
    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if args.cells:
            from cells import Kernels

            kernels = Kernels(stack, ROOT, directory)
        else:
            subprocess.run(["go", "build", "-o", "bin/bench", "./bench/ours"], cwd=ROOT, check=True)
        print("| Job | Size | gpnb | Fastest peer | Ratio | Target |\n|---|---|--:|--:|--:|---|")
        for job in jobs or (peers.FEATURES if args.features else peers.MAIN):
            setup, budget = peers.prepare(job, args.seed), 1.5 if job in peers.MAIN else 0.2
            if not setup.peers:
                print(f"{job}: its peer is not installed", file=sys.stderr)
                continue
            peers.write_inputs(directory, job, setup)
            if args.cells:
                runs = kernels.prepare(job, args.seed, list(setup.peers))
            else:
                runs = setup.peers
            timings = {}
            for name, run in runs.items():
                timings[name] = peers.best_time(run, budget)
                time.sleep(0.15)  # the peers' threads spin for a while after their work
            if not args.cells:
                timings["gpnb"] = compiled(directory, job, budget)
            target = 1 if args.cells or args.no_avx512 else peers.JOBS[job].target
            well &= row(job, peers.JOBS[job].size, target, timings, setup.agrees)
    return 0 if well else 1


if __name__ == "__main__":
    sys.exit(main())

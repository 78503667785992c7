"""Times `gpnb export` against `jupyter nbconvert --to html`, as whole commands, best of three each.

usage: python bench/export.py
"""

import subprocess
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def best_time(*command: str | Path) -> float:
    run = partial(subprocess.run, command, check=True, capture_output=True)
    return min(timeit.repeat(run, number=1, repeat=3))


def main(out: Path) -> None:
    subprocess.run(["go", "build", "-o", out / "gpnb", "./kernelspec/cmd/gpnb"], cwd=ROOT, check=True)
    course = sorted((ROOT / "notebooks").glob("*.ipynb"))
    for lessons in course[:1], course:
        ours = best_time(out / "gpnb", "export", "--out", out / "book", *lessons)
        theirs = best_time(sys.executable, "-m", "nbconvert", "--to", "html", "--output-dir", out / "pages", *lessons)
        print(f"lessons: {len(lessons)}, gpnb {ours:.3f} s, nbconvert {theirs:.2f} s, ratio {theirs / ours:.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))

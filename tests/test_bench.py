"""The benchmark's two sides compute the same things. Nothing here is timed."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# A process of its own, because importing peers changes how OpenBLAS is set up.
SMALL_JOBS = """
import json, subprocess, sys
from pathlib import Path
import peers

directory = Path(sys.argv[1])
setups = {job: peers.prepare(job, 7) for job in peers.JOBS if job.endswith("-small")}
for job, setup in setups.items():
    peers.write_inputs(directory, job, setup)
for line in subprocess.check_output(["../scripts/bench", "-budget=0", directory, *setups]).splitlines():
    ours = json.loads(line)
    setup = setups[ours["job"]]
    for run in setup.peers.values():
        theirs = float(run())
        print(json.dumps(ours | {"theirs": theirs, "agrees": bool(setup.agrees(ours["check"], theirs))}))
"""


def test_small_jobs_agree_with_their_peers(tmp_path):
    output = subprocess.check_output([sys.executable, "-c", SMALL_JOBS, tmp_path], cwd=ROOT / "bench")
    results = [json.loads(line) for line in output.splitlines()]
    assert len(results) > 40
    assert [result for result in results if not result["agrees"]] == []

"""Measure the installed kernel "gpnb".

kernel.py speed   start-up to the first result, and the round trip of 1+1, beside ipykernel
kernel.py soak    many cells with random interrupts: lost replies, lost variables, slowing, memory
"""

import argparse
import queue
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil
from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.manager import KernelManager

TIMEOUT = 60


class Kernel:
    """A kernel and the client through which it is timed."""

    def __init__(self, manager: KernelManager, client: BlockingKernelClient) -> None:
        self.manager, self.client = manager, client

    def run(self, code: str, interrupt_after: float | None = None) -> tuple[dict[str, Any], str]:
        """Return a cell's reply and its result, once both the reply and the idle status have come."""
        msg_id, result = self.client.execute(code, stop_on_error=False), ""
        while True:
            msg = self.client.get_iopub_msg(timeout=TIMEOUT)
            if msg["parent_header"].get("msg_id") != msg_id:
                continue
            if msg["msg_type"] == "execute_input" and interrupt_after is not None:
                time.sleep(interrupt_after)
                self.client.control_channel.send(self.client.session.msg("interrupt_request", {}))
                self.client.get_control_msg(timeout=TIMEOUT)
            elif msg["msg_type"] == "execute_result":
                result = msg["content"]["data"]["text/plain"]
            elif msg["content"].get("execution_state") == "idle":
                break
        while (reply := self.client.get_shell_msg(timeout=TIMEOUT))["parent_header"]["msg_id"] != msg_id:
            pass
        return reply["content"], result

    def expect(self, code: str, want: str) -> float:
        """Return the seconds that a cell takes to give the right result."""
        began = time.perf_counter()
        reply, result = self.run(code)
        if reply["status"] != "ok" or result != want:
            sys.exit(f"{code!r} gave {result!r}, not {want!r}: {reply}")
        return time.perf_counter() - began

    def connect(self) -> None:
        """Return once both shell and iopub work.

        jupyter_client's wait_for_ready does the same, and then idles for a fixed 0.2 s whatever the kernel.
        """
        while True:
            self.client.kernel_info()
            self.client.get_shell_msg(timeout=TIMEOUT)
            with suppress(queue.Empty):
                self.client.get_iopub_msg(timeout=0.01)
                return

    def megabytes(self) -> float:
        info = self.manager.provisioner
        return float(psutil.Process(getattr(info, "pid", None)).memory_info().rss / 1e6)


@contextmanager
def started(name: str) -> Iterator[Kernel]:
    manager = KernelManager(kernel_name=name)
    manager.start_kernel(stderr=subprocess.DEVNULL)
    client = manager.client()
    try:
        client.start_channels(hb=False)
        kernel = Kernel(manager, client)
        kernel.connect()
        yield kernel
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def speed(starts: int, trips: int) -> None:
    """Print medians over starts that alternate between the two kernels."""
    names = ("gpnb", "python3")
    startup: dict[str, list[float]] = {name: [] for name in names}
    trip: dict[str, list[float]] = {name: [] for name in names}
    for _ in range(starts):
        for name in names:
            began = time.perf_counter()
            with started(name) as kernel:
                kernel.expect("1+1", "2")
                startup[name].append(time.perf_counter() - began)
                trip[name] += [kernel.expect("1+1", "2") for _ in range(trips)]
    for label, seconds in (("start-up to the first result", startup), ("round trip of 1+1", trip)):
        ours, theirs = (statistics.median(seconds[name]) * 1e3 for name in names)
        print(f"{label}: gpnb {ours:.2f} ms, ipykernel {theirs:.2f} ms, ratio {ours / theirs:.2f}")


def soak(cells: int, interrupts: int) -> None:
    """Every ordinary cell declares a variable; all of them are read back at the end."""
    chance = random.Random(1)
    stopped = set(chance.sample(range(cells), interrupts))
    endless = ["for {}", "time.Sleep(time.Hour)", "<-make(chan int)", "for { fmt.Print(1) }", "for { f(1) }"]
    ordinary = [
        "v{0} := {0}\nv{0}",
        "func f(n int) int {{ return n + {0} }}\nv{0} := f(0)\nv{0}",
        "type T struct{{ N{0} int }}\nv{0} := T{{{0}}}.N{0}\nv{0}",
        "v{0} := 0\nfor range 2 {{ v{0} += {0} }}\nv{0} /= 2\nfmt.Println(v{0})\nv{0}",
    ]
    with started("gpnb") as kernel:
        kernel.expect('import ("fmt"; "time")\nfunc f(n int) int { return n }', "")
        before, seconds = kernel.megabytes(), {}
        for i in range(cells):
            if i not in stopped:
                seconds[i] = kernel.expect(chance.choice(ordinary).format(i), str(i))
                continue
            code = chance.choice(endless)
            reply, _ = kernel.run(code, interrupt_after=chance.choice([0, chance.uniform(0, 0.02)]))
            if reply.get("ename") != "Interrupted":
                sys.exit(f"cell {i}, {code!r}, was not interrupted: {reply}")
        after, declared = kernel.megabytes(), list(seconds)
        for at in range(0, len(declared), 100):
            kernel.expect(" && ".join(f"v{i} == {i}" for i in declared[at : at + 100]), "true")
    tenth = cells // 10
    first = statistics.mean(s for i, s in seconds.items() if i < tenth) * 1e3
    last = statistics.mean(s for i, s in seconds.items() if i >= cells - tenth) * 1e3
    print(f"{cells} cells, {interrupts} interrupted: every reply came, and all {len(declared)} variables are right")
    print(f"mean of the first {tenth}: {first:.2f} ms; of the last {tenth}: {last:.2f} ms; ratio {last / first:.2f}")
    print(f"resident memory: {before:.0f} MB before, {after:.0f} MB after")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=["speed", "soak"])
    parser.add_argument("--starts", type=int, default=15, help="of each kernel, for speed")
    parser.add_argument("--cells", type=int, default=10_000, help="for soak; one in twenty is interrupted")
    args = parser.parse_args()
    if args.job == "speed":
        speed(args.starts, trips=100)
    else:
        soak(args.cells, args.cells // 20)


if __name__ == "__main__":
    main()

"""A running kernel for the tests of the kernel."""

import time
from contextlib import contextmanager

from kernel_probe import Kernel

# Only a test that fails waits this long.
PATIENCE = 120


@contextmanager
def running_kernel(name="gpnb", **options):
    """A kernel that has imported bufio, fmt, log, os, strings and time, and has probeKept := 42."""
    kernel = Kernel(name)
    try:
        kernel.start(timeout=PATIENCE, **options)
        yield kernel
    finally:
        kernel.stop()


def ok(kernel, code, **options):
    """Run a cell that must succeed."""
    result = kernel.run(code, **options)
    assert result.reply["status"] == "ok", result.reply
    return result


def failure(kernel, code, **options):
    """Run a cell that must fail, and return its reply."""
    reply = kernel.run(code, **options).reply
    assert reply["status"] == "error", reply
    return reply


def await_output(kernel, msg_id, msg_type="stream"):
    """Return the content of the next output of that type."""
    while (msg := kernel.receive(kernel.client.iopub_channel, msg_id, msg_type))["msg_type"] != msg_type:
        assert msg["content"].get("execution_state") != "idle", f"the cell ended with no {msg_type}"
    return msg["content"]


def eventually(holds, what):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline, f"never happened: {what}"
        time.sleep(0.05)

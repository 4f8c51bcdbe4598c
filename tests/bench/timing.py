"""Time whole processes against two yardsticks that are measured in the same run."""

import os
import pty
import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

INTERPRETER = [sys.executable, "-c", "pass"]
STATUS = ["git", "--no-optional-locks", "status", "--porcelain", "-uall"]


class Timing(NamedTuple):
    ms: float
    megabytes: float


def once(p, command, cwd, terminal=False, stdin=b"", codes=(0,)):
    ours, theirs = pty.openpty() if terminal else os.pipe()
    began = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)),
        cwd=cwd,
        env=p.env | {"TERM": "xterm", "COLUMNS": "120"},
        stdin=subprocess.PIPE,
        stdout=theirs,
        stderr=theirs,
    )
    os.close(theirs)
    with suppress(BrokenPipeError), process.stdin:
        process.stdin.write(stdin)
    last = b""
    with suppress(OSError):
        while chunk := os.read(ours, 1 << 20):
            last = chunk
    _, status, usage = os.wait4(process.pid, 0)
    took, process.returncode = (time.perf_counter() - began) * 1000, os.waitstatus_to_exitcode(status)
    os.close(ours)
    assert process.returncode in codes, (command, last)
    return Timing(took, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10))


def best(timings):
    """Other work on the machine only ever adds time."""
    return Timing(min(timing.ms for timing in timings), max(timing.megabytes for timing in timings))


def beside_yardsticks(p, command, cwd, runs=15, **options):
    """The best times of the command, of an interpreter start and of git status: interleaved, after a warm-up."""
    rows = [
        (once(p, command, cwd, **options), once(p, INTERPRETER, cwd), once(p, STATUS, cwd)) for _ in range(runs + 1)
    ]
    return [best(column) for column in zip(*rows[1:], strict=True)]


def row(*cells):
    print(
        "| " + " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))

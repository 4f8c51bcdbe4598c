"""Run one command to its end, and leave nothing of it running."""

import os
import select
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import cache
from io import FileIO
from typing import NamedTuple

from libhypo.runs.capture import Capture
from libhypo.runs.interrupts import held_interrupts
from libhypo.runs.sweep import GRACE
from libhypo.runs.watcher import Watcher

_POLL = 0.05
_DRAIN = 64  # reads after the end; a child that was not found could write for ever


class Ended(NamedTuple):
    exit: int | None  # negative for a signal; None if it never started, or was stopped
    timed_out: bool
    ms: int
    capture: Capture


def execute(
    argv: Sequence[str],
    cwd: str,
    environment: Mapping[str, str],
    timeout: float,
    capture: Capture,
    cancelled: Callable[[], bool],
    stdin: int = subprocess.DEVNULL,
    grace: float = GRACE,
) -> Ended:
    watcher, (reader, writer), began = _watcher(os.getpid()), os.pipe(), 0.0

    def start(announce: Callable[[], None] | None) -> subprocess.Popen[bytes]:
        nonlocal began
        began = time.monotonic()  # waiting for another run's end is not part of this one
        return subprocess.Popen(
            argv,
            cwd=cwd,
            env={**environment, watcher.variable: "1"},
            stdin=stdin,
            stdout=writer,
            stderr=writer,
            start_new_session=True,
            preexec_fn=announce,
        )

    with FileIO(reader), FileIO(writer, "w") as output, held_interrupts() as interrupts:
        with ExitStack() as stack:
            try:
                process = stack.enter_context(watcher.watching(start, grace))
            except (OSError, ValueError) as error:
                capture.feed(os.fsencode(f"cannot start {argv[0]}: {error}\n"))
                capture.close()
                return Ended(None, False, 0, capture)
            output.close()
            is_open = True
            # Wait for the process, not for the pipe: a child in the background may hold that open.
            while process.poll() is None and time.monotonic() - began < timeout and not (interrupts or cancelled()):
                if is_open:
                    is_open = _read(reader, capture, _POLL) is not False
                else:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(_POLL)
            status, ms = process.poll(), round((time.monotonic() - began) * 1000)
        for _ in range(_DRAIN):
            if not _read(reader, capture, 0):
                break
    capture.close()
    return Ended(status, status is None and not cancelled(), ms, capture)


@cache
def _watcher(_pid: int) -> Watcher:
    """Return this process's watcher. A fork gets one of its own."""
    quiet = subprocess.DEVNULL
    return Watcher(
        lambda argv, pipe: subprocess.Popen(
            argv, stdin=pipe, stdout=quiet, stderr=quiet, cwd="/", start_new_session=True
        )
    )


def _read(pipe: int, capture: Capture, patience: float) -> bool | None:
    """True after data, False at the end, None if there was nothing yet."""
    if not select.select([pipe], [], [], patience)[0]:
        return None
    chunk = os.read(pipe, 1 << 20)
    capture.feed(chunk)
    return bool(chunk)

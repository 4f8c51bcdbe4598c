"""Run one command to its end, and leave nothing of it running."""

import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from libhypo.runs.capture import Capture

_POLL = 0.05
_GRACE = 0.5  # seconds from SIGTERM to SIGKILL
_DRAIN = 64  # reads after the end; a child that left the group could write for ever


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
    grace: float = _GRACE,
) -> Ended:
    began = time.monotonic()
    try:
        process = subprocess.Popen(
            argv,
            cwd=cwd,
            env=environment,
            stdin=stdin,
            bufsize=0,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        capture.feed(os.fsencode(f"cannot start {argv[0]}: {error}\n"))
        capture.close()
        return Ended(None, False, 0, capture)
    with process:
        pipe = process.stdout.fileno() if process.stdout else -1
        try:
            is_open = True
            # Wait for the process, not for the pipe: a child in the background may hold that open.
            while process.poll() is None and time.monotonic() - began < timeout and not cancelled():
                if is_open:
                    is_open = _read(pipe, capture, _POLL) is not False
                else:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(_POLL)
            status, ms = process.poll(), round((time.monotonic() - began) * 1000)
        finally:
            _end_group(process, grace)
        for _ in range(_DRAIN):
            if not _read(pipe, capture, 0):
                break
    capture.close()
    return Ended(status, status is None and not cancelled(), ms, capture)


def _read(pipe: int, capture: Capture, patience: float) -> bool | None:
    """True after data, False at the end, None if there was nothing yet."""
    if not select.select([pipe], [], [], patience)[0]:
        return None
    chunk = os.read(pipe, 1 << 20)
    capture.feed(chunk)
    return bool(chunk)


def _end_group(process: subprocess.Popen[bytes], grace: float) -> None:
    """End a process group. Every member gets its grace, since it may have children of its own to end."""
    deadline = time.monotonic() + grace
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGTERM)
        try:
            while time.monotonic() < deadline:
                time.sleep(0.005)
                process.poll()
                os.killpg(process.pid, 0)
        finally:
            os.killpg(process.pid, signal.SIGKILL)

"""Keep track of the runs under way, and have them ended even if this process is killed.

A shell in a session of its own reads a pipe that only this process holds. Each line names the runs under way, the
first time before they start. At the end of the pipe, the shell sweeps those of the last line.
"""

from __future__ import annotations

import atexit
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

from libhypo.runs import sweep

_SCRIPT = (
    'trap "" HUP INT TERM; set -f; runs=; while read -r line; do runs=$line; done; [ -z "$runs" ] || exec "$@" $runs'
)


class Child(Protocol):
    pid: int

    def poll(self) -> int | None: ...

    def wait(self) -> int: ...


class Watcher:
    """`start` starts the shell, given its arguments and its input. Runs get `variable` set to 1, as their mark."""

    def __init__(self, start: Callable[[list[str], int], Child]) -> None:
        self.variable = f"HYPO_MARK_{os.urandom(8).hex()}"  # by name, so that the marks of nested tools add up
        self._start, self._mark, self._lock = start, f"{self.variable}=1", threading.Lock()
        self._runs: dict[str, Child | None] = {}  # by the name of the pipe of their output
        self._older: set[str] = set()
        self._shell: tuple[Child, int] | None = None
        self._is_swept = True
        atexit.register(self._close)
        os.register_at_fork(after_in_child=self._close)

    @contextmanager
    def watching(self, output: int, grace: float) -> Iterator[Callable[[Child], None]]:
        """Watch the run that will write to the pipe `output`, and then end all of it. Call the value once it starts."""
        name = f"pipe:[{os.fstat(output).st_ino}]" if sweep.HAS_PROC else f"pipe:{output}"

        def started(run: Child | None) -> None:
            with self._lock:
                if not self._runs:
                    self._older = sweep.listing()
                self._runs[name], self._is_swept = run, False
                self._tell()

        try:
            started(None)
            yield started
        finally:
            self._end(name, grace)

    def _end(self, name: str, grace: float) -> None:
        """End a run. The last one takes all that has the mark, since runs side by side may share a build server."""
        run = self._runs.get(name)
        leaders = [run.pid] if run else []
        # Without /proc a sweep costs a ps, which is too slow for every run. There the shell takes the rest at exit.
        is_due = sweep.HAS_PROC or any(map(_has_members, leaders))
        while True:
            with self._lock:
                if sweep.HAS_PROC and len(self._runs) == 1:
                    sweep.sweep(leaders, [name, self._mark], grace, self._older)
                    is_due, self._is_swept = False, True
                if not is_due:
                    self._runs.pop(name, None)
                    self._tell()
                    break
            sweep.sweep(leaders, [name], grace, self._older)
            is_due = False
        if run:
            run.wait()

    def _tell(self) -> None:
        words = [*self._runs, *(str(run.pid) for run in self._runs.values() if run), self._mark]
        if not self._shell or self._shell[0].poll() is not None:
            self._close()
            reader, writer = os.pipe()
            try:
                argv = ["/bin/sh", "-c", _SCRIPT, "watcher", sys.executable, "-IS", sweep.__file__]
                self._shell = self._start(argv, reader), writer
            finally:
                os.close(reader)
        with suppress(BrokenPipeError):
            os.write(self._shell[1], b"\n" if self._is_swept else " ".join(words).encode() + b"\n")

    def _close(self) -> None:
        if shell := self._shell:
            self._shell = None
            os.close(shell[1])
            shell[0].wait()


def _has_members(group: int) -> bool:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, 0)
        return True
    return False

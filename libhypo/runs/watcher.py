"""Keep track of the runs under way, and have them ended even if this process is killed.

A shell in a session of its own reads a pipe that only this process holds. Each line has the mark and the runs under
way. At the end of the pipe, the shell sweeps those of the last line. It knows how to find a run before the run's exec.
"""

import atexit
import os
import resource
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

from libhypo.runs import sweep

_SCRIPT = """trap "" HUP INT TERM; set -f; runs=
while read -r line && [ "$line" != end ]; do runs=$line; done
[ -z "$runs" ] || exec "$@" $runs"""


class Child(Protocol):
    pid: int

    def poll(self) -> int | None: ...

    def wait(self, timeout: float | None = None) -> int: ...


Start = Callable[
    [Callable[[], None] | None], Child
]  # starts a run in a new session, with the argument as its preexec_fn


class Watcher:
    """`start` starts the shell, given its arguments and its input. Runs get `variable` set to 1, as their mark."""

    def __init__(self, start: Callable[[list[str], int], Child]) -> None:
        self._start, self._mark, self._lock = start, 1 << 61 | int.from_bytes(os.urandom(7)), threading.Lock()
        self.variable = sweep.variable(self._mark)
        self._leaders: set[int] = set()
        self._older: set[str] = set()
        self._shell: Child | None = None
        self._pipe = -1
        atexit.register(self._close, os.getpid())

    @contextmanager
    def watching(self, start: Start, grace: float) -> Iterator[Child]:
        """Start a run, and afterwards end all of it."""
        with self._lock:
            self._open()
            if not self._leaders:
                self._older = sweep.listing()
            try:
                run = self._marked(start)
                self._leaders.add(run.pid)
            finally:
                self._tell()
        try:
            yield run
        finally:
            self._end(run.pid, grace)
            run.wait()

    def _marked(self, start: Start) -> Child:
        """Start a run that inherits the limit, or else one that names itself: a preexec_fn takes a slower fork."""

        def announce() -> None:
            self._set_limit()
            self._tell(os.getpid(), is_starting=True)

        # What another thread starts meanwhile would inherit the limit too.
        if threading.active_count() > 1 or not (limit := self._set_limit()):
            return start(announce)
        try:
            self._tell(is_starting=True)
            return start(None)
        finally:
            resource.setrlimit(sweep.RLIMIT_LOCKS, limit)

    def _set_limit(self) -> tuple[int, int] | None:
        """Make the mark this process's limit on locks. Return the limit that it had, or None if that did not work."""
        if sweep.HAS_PROC:
            with suppress(OSError, ValueError, OverflowError):
                limit = resource.getrlimit(sweep.RLIMIT_LOCKS)
                resource.setrlimit(sweep.RLIMIT_LOCKS, (self._mark, limit[1]))
                return limit if resource.getrlimit(sweep.RLIMIT_LOCKS)[0] == self._mark else None
        return None

    def _end(self, leader: int, grace: float) -> None:
        """End a run. The last one takes all that has the mark, since runs side by side may share a build server."""
        # Without /proc a sweep costs a ps, which is too slow for every run. There the shell takes the rest at exit.
        is_due = sweep.HAS_PROC or _has_members(leader)
        while True:
            with self._lock:
                if is_last := sweep.HAS_PROC and len(self._leaders) == 1:
                    sweep.sweep([leader], self._mark, grace, self._older)
                if is_last or not is_due:
                    self._leaders.remove(leader)
                    return self._tell()
            sweep.sweep([leader], sweep.NO_MARK, grace, self._older)
            is_due = False

    def _tell(self, *starting: int, is_starting: bool = False) -> None:
        is_swept = sweep.HAS_PROC and not (is_starting or self._leaders)
        self._write("" if is_swept else " ".join(map(str, [self._mark, *starting, *self._leaders])))

    def _write(self, line: str) -> None:
        with suppress(BrokenPipeError):
            os.write(self._pipe, f"{line}\n".encode())

    def _open(self) -> None:
        if self._shell is None or self._shell.poll() is not None:
            self._close(os.getpid())
            reader, self._pipe = os.pipe()
            try:
                argv = ["/bin/sh", "-c", _SCRIPT, "watcher", sys.executable, "-IS", sweep.__file__]
                self._shell = self._start(argv, reader)
            finally:
                os.close(reader)

    def _close(self, owner: int) -> None:
        if self._shell and owner == os.getpid():  # a fork has the pipe and this exit handler too
            self._write("end")
            os.close(self._pipe)
            self._shell.wait()
            self._shell = None


def _has_members(group: int) -> bool:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, 0)
        return True
    return False

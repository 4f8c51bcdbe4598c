"""Find and end the processes of runs. The watcher runs this file as a script, so it imports nothing of ours.

A process belongs to a run if it is in the run's session, writes to its pipe, has the mark in its environment, or
descends from one that does.
"""

import os
import signal
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

GRACE = 0.5  # seconds from SIGTERM to SIGKILL
HAS_PROC = os.path.exists("/proc/self/environ")
_RELISTINGS = 5
_EXEC_WAITS = 200


class Process(NamedTuple):
    pid: int
    parent: int
    group: int
    session: int
    is_marked: bool


def listing() -> set[str]:
    """Return the names in /proc, where there is one."""
    return set(os.listdir("/proc")) if HAS_PROC else set()


def from_proc(marks: Collection[str], older: Collection[str] = ()) -> Iterator[Process]:
    """Yield the living processes, less those of an `older` listing. A mark is a NAME=VALUE, or a pipe's name."""
    seen = set(older)
    for _ in range(_RELISTINGS):  # one may fork and exit while the others are read
        if not (names := listing() - seen):
            return
        seen |= names
        for name in filter(str.isdigit, names):
            with suppress(OSError):
                if process := _inspect(name, marks):
                    yield process


def _read(pid: str, name: str) -> str:
    with open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:
        return file.read().decode("latin-1")


def _inspect(pid: str, marks: Collection[str]) -> Process | None:
    was_loaded = False
    for _ in range(_EXEC_WAITS):  # in the middle of an exec, a process shows no environment and no code
        state, parent, group, session, *rest = _read(pid, "stat").rpartition(")")[2].split()
        if state in "ZX" or session == "0":
            return None
        signs = {"unreadable"}
        with suppress(PermissionError):
            signs = set(filter(None, _read(pid, "environ").split("\0")))
        if signs or was_loaded:
            break
        was_loaded = rest[19] != "0"
        time.sleep(0.001)
    with suppress(OSError):
        signs.add(os.readlink(f"/proc/{pid}/fd/1"))
    return Process(int(pid), int(parent), int(group), int(session), not signs.isdisjoint(marks))


def from_ps(marks: Collection[str]) -> Iterator[Process]:
    """Yield the living processes where there is no /proc, as on macOS."""
    with os.popen("/bin/ps axeww -o pid= -o ppid= -o pgid= -o stat= -o command= 2>/dev/null") as output:
        lines = output.buffer.read().decode("latin-1").split("\n")  # type: ignore[attr-defined]
    for words in map(str.split, lines):
        with suppress(OSError, ValueError):
            pid, parent, group, state, *signs = words
            if "Z" not in state:
                is_marked = not set(signs).isdisjoint(marks)
                yield Process(int(pid), int(parent), int(group), os.getsid(int(pid)), is_marked)


def _ours(processes: list[Process], sessions: set[int], known: Collection[int]) -> dict[int, int]:
    """Return the group of each process of the runs, and add to `sessions` those that they lead."""
    found: dict[int, int] = {}
    while more := [
        one
        for one in processes
        if one.pid not in found
        and (one.is_marked or one.session in sessions or one.parent in found or one.pid in known)
    ]:
        found |= {one.pid: one.group for one in more}
        sessions |= {one.pid for one in more if one.pid == one.session}
    return found


def _signal(found: dict[int, int], sessions: set[int], number: int) -> None:
    """Signal each process once: with its whole group if that is surely ours, since no fork slips past that."""
    for target in {-group if group in sessions or group in found else pid for pid, group in found.items()}:
        with suppress(ProcessLookupError, PermissionError):
            os.kill(target, number)


def sweep(leaders: Collection[int], marks: Collection[str], grace: float = GRACE, older: Collection[str] = ()) -> None:
    """End the runs' processes. Each gets its grace, since it may have something of its own to end."""
    sessions, own = set(leaders), os.getsid(0)

    def find(known: Collection[int]) -> dict[int, int]:
        processes = from_proc(marks, older) if HAS_PROC else from_ps(marks)
        return _ours([one for one in processes if one.session != own], sessions, known)

    found, killed = find(()), set[int]()
    _signal(found, sessions, signal.SIGTERM)
    deadline = time.monotonic() + grace
    while found and time.monotonic() < deadline:
        time.sleep(0.005)
        found = find(found)
    while found.keys() - killed:
        _signal(found, sessions, signal.SIGKILL)
        killed |= found.keys()
        found = find(found)
    for leader in leaders:  # in case the list of processes leaves some out
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


if __name__ == "__main__":
    sweep([int(word) for word in sys.argv[1:] if word.isdigit()], [word for word in sys.argv[1:] if not word.isdigit()])

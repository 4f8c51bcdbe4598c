"""Find and end the processes of runs. The watcher runs this file as a script, so it imports nothing of ours.

A process belongs to a run if it is in the run's session, has the mark, or descends from one that does. The mark is a
random number. It names an environment variable, and on Linux it is also the limit on file locks, which the kernel does
not enforce. That is inherited even through `env -i`, and by a server that overwrites its environment with a title.
"""

import os
import resource
import signal
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

GRACE = 0.5  # seconds from SIGTERM to SIGKILL
HAS_PROC = sys.platform == "linux" and os.path.exists("/proc/self/environ")
RLIMIT_LOCKS = 10
NO_MARK = -2  # no limit has this value; -1 is unlimited
_RELISTINGS = 5


class Process(NamedTuple):
    pid: int
    parent: int
    group: int
    session: int
    is_marked: bool


def variable(mark: int) -> str:
    """Return the variable that runs get set to 1. The mark is in its name, so that those of nested tools add up."""
    return f"HYPO_MARK_{mark}"


def listing() -> set[str]:
    """Return the names in /proc, where there is one."""
    return set(os.listdir("/proc")) if HAS_PROC else set()


def from_proc(mark: int, older: Collection[str] = ()) -> Iterator[Process]:
    """Yield the living processes, less those of an `older` listing."""
    seen = set(older)
    for _ in range(_RELISTINGS):  # one may fork and exit while the others are read
        if not (names := listing() - seen):
            return
        seen |= names
        for name in filter(str.isdigit, names):
            with suppress(OSError):
                if process := _inspect(name, mark):
                    yield process


def _read(pid: str, name: str) -> str:
    with open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:
        return file.read().decode("latin-1")


def _inspect(pid: str, mark: int) -> Process | None:
    state, parent, group, session, *_ = _read(pid, "stat").rpartition(")")[2].split()
    if state in "ZX" or session == "0":
        return None
    is_marked = False
    if sys.platform == "linux":
        with suppress(OSError):
            is_marked = resource.prlimit(int(pid), RLIMIT_LOCKS)[0] == mark
            is_marked = is_marked or f"{variable(mark)}=1" in _read(pid, "environ").split("\0")
    return Process(int(pid), int(parent), int(group), int(session), is_marked)


def from_ps(mark: int) -> Iterator[Process]:
    """Yield the living processes where there is no /proc, as on macOS."""
    with os.popen("/bin/ps axeww -o pid= -o ppid= -o pgid= -o stat= -o command= 2>/dev/null") as output:
        lines = output.buffer.read().decode("latin-1").split("\n")  # type: ignore[attr-defined]
    for words in map(str.split, lines):
        with suppress(OSError, ValueError):
            pid, parent, group, state, *signs = words
            if "Z" not in state:
                is_marked = f"{variable(mark)}=1" in signs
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


def sweep(leaders: Collection[int], mark: int, grace: float = GRACE, older: Collection[str] = ()) -> None:
    """End the runs' processes. Each gets its grace, since it may have something of its own to end."""
    sessions, own = set(leaders), os.getsid(0)

    def find(known: Collection[int]) -> dict[int, int]:
        processes = from_proc(mark, older) if HAS_PROC else from_ps(mark)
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
    sweep([int(word) for word in sys.argv[2:]], int(sys.argv[1]))

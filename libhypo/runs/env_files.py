"""Find and read the .env files that a run can see."""

import os
import re
import stat
import time
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from io import StringIO
from itertools import islice

from libhypo.source.path_kinds import DEPENDENCIES, is_env, is_junk

_DEPTH = 3  # how far below a given folder the search goes
_FOLDERS = 400  # how many subfolders it opens in all, the nearest first
_ENTRIES = 2000  # how many names it reads in each of those
_SIZE = 1 << 20
_TICK = 20_000_000  # nanoseconds within which a second change may get the same time
_SKIPPED = {".git", ".worktrees", *DEPENDENCIES}


def _stamp(path: str) -> tuple[int, ...] | None:
    try:
        facts = os.stat(path)
    except OSError:
        return None
    return facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns


def read_env(path: str, environment: Mapping[str, str]) -> list[tuple[str, str]]:
    """Return each setting of a file, the last first, so that the one in force leads. What is no file has none."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):  # to open a FIFO would take its content from the run
            return []
        with open(path, "rb") as file:
            content = file.read(_SIZE)
    except OSError:
        return []
    from dotenv.parser import parse_stream  # dotenv_values would log bad lines, and drop a name's earlier values
    from dotenv.variables import parse_variables

    is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))  # as PowerShell writes it
    text = content.decode("utf-16", "replace") if is_wide else content.decode("utf-8-sig", "surrogateescape")
    settings, scope = [], dict(environment)
    for name, value, written, is_bad in parse_stream(StringIO(text, newline=None)):
        # Other loaders take what follows the = of a line that python-dotenv rejects.
        if is_bad and (loose := re.match(r"""\s*(?:export )?(\w+)=['"]?(.*[^\s'"])""", written.string)):
            name, value = loose.groups()
        if name and value:
            scope[name] = "".join(atom.resolve(scope) for atom in parse_variables(value))
            if not re.match(r"\$[(A-Z_]+\b|\$\(|`", scope[name]):  # a shell works that out
                settings.append((re.sub(r"\W", "_", name), scope[name]))
    return settings[::-1]


class EnvFiles:
    """The .env files among `places`, in them, between them, and a little way below them."""

    def __init__(self, places: Iterable[str], environment: Mapping[str, str]) -> None:
        self._places, self._environment = [place.rstrip("/") for place in places if place], environment
        self._seen: tuple[dict[str, tuple[int, ...] | None], list[tuple[str, str]]] | None = None

    def settings(self) -> list[tuple[str, str]]:
        """Return the names and values as they are now. It is the same list until a file or a folder changes."""
        if self._seen is None or any(_stamp(path) != stamp for path, stamp in self._seen[0].items()):
            stamps, files = self._search()
            settings = [setting for path in files for setting in read_env(path, self._environment)]
            self._seen = stamps, self._seen[1] if self._seen and self._seen[1] == settings else settings
        return self._seen[1]

    def _search(self) -> tuple[dict[str, tuple[int, ...] | None], list[str]]:
        """Return the stamp of each path that was looked at, and the files."""
        stamps: dict[str, tuple[int, ...] | None] = {}
        files, room = [], _FOLDERS
        queue = deque((place, _DEPTH if os.path.basename(place) in _SKIPPED else 0) for place in self._places)
        for parent in self._places:  # loaders look in the folders above
            while any(parent.startswith(place + "/") for place in self._places):
                queue.append((parent := os.path.dirname(parent), _DEPTH))
        while queue:
            path, depth = queue.popleft()
            if path in stamps:
                continue
            stamp = _stamp(path)
            stamps[path] = () if stamp and abs(time.time_ns() - stamp[-1]) < _TICK else stamp
            if is_env(os.path.basename(path)):
                files.append(path)
            with suppress(OSError), os.scandir(path) as entries:
                for entry in sorted(islice(entries, _ENTRIES if depth else None), key=lambda entry: entry.name):
                    if is_env(entry.name):
                        queue.append((entry.path, _DEPTH))
                    elif depth < _DEPTH and room and _is_searched(entry):
                        queue.append((entry.path, depth + 1))
                        room -= 1
        return stamps, files


def _is_searched(entry: os.DirEntry[str]) -> bool:
    is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
    return is_folder and entry.name not in _SKIPPED and not is_junk(entry.name)

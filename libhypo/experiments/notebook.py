"""The runs of a search that is under way, in the user's cache, so that the same command can go on from them."""

import json
import os
import re
import time
from collections import deque
from contextlib import suppress
from glob import escape, glob
from hashlib import sha256

from libhypo.disk.removal import remove_all
from libhypo.git.runner import users_environment
from libhypo.protocol.events import Outcome
from libhypo.runs.kept import LONGEST_UNUSED, cache_folder, make_private

# These differ from one shell to the next.
_OF_SESSION = r"_|OLDPWD|SHLVL|COLUMNS|LINES|WINDOWID|GPG_TTY|STY|(?:HYPO|GIT|SSH|TMUX|I?TERM|XDG_SESSION|VSCODE).*"


def digest(*facts: object) -> str:
    return sha256(ascii(facts).encode()).hexdigest()[:24]


class Notebook:
    """It holds digests and outcomes, and nothing else. `conditions` and the environment say which search it is."""

    def __init__(self, *conditions: object) -> None:
        environment = sorted(row for row in users_environment().items() if not re.fullmatch(_OF_SESSION, row[0]))
        stem = f"{cache_folder()}/search-{digest(conditions)}-"
        self._file = f"{stem}{digest(environment)}.jsonl"
        self._elsewhere = set(glob(escape(stem) + "*")) - {self._file}
        self._saved: dict[str, deque[Outcome]] = {}
        with suppress(OSError):
            for file in glob("search-*.jsonl", root_dir=cache_folder()):
                if os.stat(file := f"{cache_folder()}/{file}").st_mtime < time.time() - LONGEST_UNUSED:
                    remove_all(file)
        with suppress(OSError, ValueError, TypeError), open(self._file, "rb") as lines:
            for key, outcome in map(json.loads, lines):
                self._saved.setdefault(key, deque()).append(outcome)

    def __len__(self) -> int:
        return sum(map(len, self._saved.values()))

    @property
    def is_outdated(self) -> bool:
        """Whether the same search was begun in another environment, whose runs may not hold in this one."""
        return bool(self._elsewhere)

    def take(self, key: str) -> Outcome | None:
        """Return the next saved run of a version."""
        saved = self._saved.get(key)
        return saved.popleft() if saved else None

    def write(self, key: str, outcome: Outcome) -> None:
        """Save a run. Where the cache cannot be written, the search goes on without."""
        with suppress(OSError):
            make_private(cache_folder())
            with open(self._file, "a") as file:
                file.write(json.dumps([key, outcome]) + "\n")

    def discard(self) -> None:
        self._saved.clear()
        while self._elsewhere:
            remove_all(self._elsewhere.pop())
        with suppress(OSError):
            os.unlink(self._file)
            os.rmdir(cache_folder())

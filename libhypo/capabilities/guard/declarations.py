"""Names that a file's package declares, which stand in for the types that a syntax tree lacks."""

from __future__ import annotations

import os
import re
from contextlib import suppress

from libhypo.capabilities.guard.contents import read_file
from libhypo.git.checkout import Checkout


class Declarations:
    """A package is the files of one folder and suffix, as the working tree has them. Each is read at most once."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._found: dict[tuple[str, str, re.Pattern[str]], set[str]] = {}

    def beside(self, path: str, pattern: re.Pattern[str]) -> set[str]:
        folder, suffix = os.path.dirname(path), os.path.splitext(path)[1]
        if (key := (folder, suffix, pattern)) not in self._found:
            self._found[key] = set()
            with suppress(FileNotFoundError, NotADirectoryError):
                for name in (name for name in os.listdir(self._checkout.path(folder)) if name.endswith(suffix)):
                    content = read_file(self._checkout, os.path.join(folder, name)) or b""
                    self._found[key].update(pattern.findall(content.decode(errors="replace")))
        return self._found[key]

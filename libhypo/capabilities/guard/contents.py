"""Read the content of files: in a commit, in the index or on disk."""

import os
import stat
from collections.abc import Callable, Collection
from functools import partial

from libhypo.errors import Failed
from libhypo.git.checkout import Checkout
from libhypo.git.objects import Objects
from libhypo.source.model import Source, Symlink

SIZE_LIMIT = 2 << 20

# Gives the content of the paths that hold a file. Past SIZE_LIMIT, content may be cut.
Reader = Callable[[Collection[str]], dict[str, bytes]]


def in_commit(checkout: Checkout, commit: str) -> Reader:
    return partial(Source(commit).read, Objects(checkout.exact))


def in_index(checkout: Checkout) -> Reader:
    objects = Objects(checkout.exact)
    return lambda paths: Source("", objects.staged(paths)).read(objects, paths)


def read_file(checkout: Checkout, path: str, limit: int = SIZE_LIMIT + 1) -> bytes | None:
    file = f"{checkout.root}/{path}"
    try:
        facts = os.lstat(file)
        if stat.S_ISLNK(facts.st_mode):
            return Symlink(os.fsencode(os.readlink(file)))
        if not stat.S_ISREG(facts.st_mode):
            return None
        with open(file, "rb", buffering=0) as content:
            return content.read(min(limit, facts.st_size))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except PermissionError:
        raise Failed(
            "unreadable-file",
            f"cannot read {path}, so it cannot be scanned",
            "give this user access to that file, and run the command again",
        ) from None


def on_disk(checkout: Checkout) -> Reader:
    return lambda paths: {path: content for path in paths if (content := read_file(checkout, path)) is not None}

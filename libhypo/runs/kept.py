"""The folders in the user's cache where a topic's scratch checkouts stay between commands.

A topic's folder has a file that names its worktree, and one folder for each checkout. Whoever uses or removes such a
folder holds a lock on it, which no run inherits and which dies with the process.
"""

import fcntl
import os
import re
import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from glob import glob
from hashlib import sha256

from libhypo.disk.atomic import replace_file
from libhypo.disk.paths import root_of
from libhypo.disk.removal import remove_all, remove_unawaited

NOTE = ".git-hypo-note"  # in a checkout's folder, what vouches for it. It is removed first
_SLOTS = ("0", "1")
_OWNER = "worktree"
_MOST_TOPICS = 4
_LARGE_INDEX = 512 << 10  # bytes, for some 5,000 files. To remove so many can take seconds, and nobody waits for it
LONGEST_UNUSED = 7 * 24 * 3600  # seconds


def cache_folder() -> str:
    cache = os.environ.get("XDG_CACHE_HOME", "")
    return os.path.realpath((cache if os.path.isabs(cache) else os.path.expanduser("~/.cache")) + "/git-hypo")


def _topic_folder(root: str, key: str) -> str:
    return os.path.join(cache_folder(), sha256(os.fsencode(f"{root}\0{key}")).hexdigest()[:16])


def make_private(folder: str) -> None:
    """Make a folder that only this user can enter. Raise OSError if something else is in its place."""
    os.makedirs(folder, 0o700, exist_ok=True)
    if os.path.islink(folder) or os.stat(folder).st_uid != os.geteuid():
        raise PermissionError(folder)
    os.chmod(folder, 0o700)


def _lock(folder: str, stack: ExitStack) -> bool:
    """Make a folder, and lock it until `stack` closes. Return False, at once, if that cannot be done."""
    try:
        make_private(folder)
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        stack.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return os.path.samestat(os.fstat(descriptor), os.stat(folder))  # its last holder may have removed it
    except OSError:
        return False


def claim_kept(root: str, key: str, count: int, checkouts: Iterable[str], stack: ExitStack) -> list[str]:
    """Return up to `count` folders of a topic, which are locked until `stack` closes.

    There are none if the cache cannot be written, or lies in one of the `checkouts`.
    """
    topic = _topic_folder(root, key)
    cache, is_new = os.path.dirname(topic), not os.path.exists(f"{topic}/{_OWNER}")
    if root_of(topic, checkouts) or (os.path.exists(cache) and not os.access(cache, os.W_OK)):
        return []
    try:
        make_private(cache)
        make_private(topic)
        replace_file(f"{topic}/{_OWNER}", os.fsencode(root))  # its date is that of the last use
    except OSError:
        return []
    folders = [f"{topic}/{name}" for name in _SLOTS[:count] if _lock(f"{topic}/{name}", stack)]
    if is_new:
        _prune(cache)
    return folders


def remove_kept(root: str, key: str) -> None:
    """Remove the checkouts that were kept for `key` in the worktree `root`, unless an open pool holds one."""
    topic = _topic_folder(root, key)
    _remove(topic)
    with suppress(OSError):
        os.rmdir(os.path.dirname(topic))


def _remove(topic: str) -> None:
    if os.path.islink(topic) or not os.path.isdir(topic):
        return
    folders = [f"{topic}/{name}" for name in _SLOTS]
    with ExitStack() as stack:
        if not all(_lock(folder, stack) for folder in folders):
            return
        indexes = glob("*/*.index", root_dir=topic, include_hidden=True)
        is_large = sum(os.lstat(f"{topic}/{name}").st_size for name in indexes) > _LARGE_INDEX
        with suppress(OSError):
            # Nothing is taken for the topic's from here on. With no owner, what a crash leaves is pruned.
            os.rename(topic, topic := f"{os.path.dirname(topic)}/{os.urandom(8).hex()}")
        for path in (f"{topic}/{_OWNER}", *(f"{topic}/{name}/{NOTE}" for name in _SLOTS)):
            remove_all(path)
    (remove_unawaited if is_large else remove_all)(topic)


def _last_use(topic: str) -> float:
    """Return when a topic's folder was last claimed, or 0 if its worktree is gone."""
    with suppress(OSError), open(f"{topic}/{_OWNER}", "rb") as file:
        if os.path.lexists(file.read() + b"/.git"):
            return os.fstat(file.fileno()).st_mtime
    return 0


def _prune(cache: str) -> None:
    """Remove all folders but those of the few topics that were used last, and lately."""
    topics = [f"{cache}/{name}" for name in os.listdir(cache) if re.fullmatch(r"[0-9a-f]{16}", name)]
    for rank, (used, topic) in enumerate(sorted(((_last_use(topic), topic) for topic in topics), reverse=True)):
        if rank >= _MOST_TOPICS or used < time.time() - LONGEST_UNUSED:
            _remove(topic)

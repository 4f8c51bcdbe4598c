"""A topic's probes: hide them from the project's own checks, and keep them safe until they are committed."""

import os
from collections.abc import Iterable, Iterator
from glob import glob
from hashlib import sha256

from libhypo.disk.atomic import copy_file
from libhypo.disk.paths import confined
from libhypo.ledger import files
from libhypo.protocol.events import Local
from libhypo.source.path_kinds import is_junk, is_under
from libhypo.source.snapshot import FILE_LIMIT, fingerprint
from libhypo.topic.gate import why_local
from libhypo.topic.topic import Topic
from libhypo.topic.tracked_folder import TrackedFolder

# pytest enters no virtual environment. It knows one by the first of these files, and before 8.3 by the second.
# A conftest.py could do the same, but mypy takes it for a duplicate of the project's own.
SHIELD = dict.fromkeys(("pyvenv.cfg", "bin/activate"), b"# This file keeps pytest from collecting the probes.\n")
_HIDDEN = ".code"  # mypy passes over a folder only for a name like this
_MYPY_SETTINGS = [
    "*.ini",
    "*.toml",
    "*.cfg",
    "*requirements*.txt",
    "requirements/*",
    "noxfile.py",
    "[Mm]akefile",
    "[Jj]ustfile",
    ".mypy.ini",
    ".*.y*ml",
    ".github/workflows/*",
]


def probe_files(topic: Topic) -> Iterator[str]:
    failed = topic.checkout.path(topic.path(topic.layout.failed_fixes))
    for folder, folders, names in os.walk(topic.checkout.path(topic.path(topic.layout.probes))):
        folders[:] = [name for name in folders if not is_junk(name) and f"{folder}/{name}" != failed]
        yield from (f"{folder[len(topic.root) + 1 :]}/{name}" for name in names if not is_junk(name))


def probes_folder(topic: Topic) -> str:
    """Return where new probes belong, from the worktree's root."""
    root, folder = topic.checkout.root, topic.path(topic.layout.probes)
    names = [name for pattern in _MYPY_SETTINGS for name in glob(pattern, root_dir=root)]
    is_begun = any(not is_under(path, [f"{folder}/{_HIDDEN}"]) for path in probe_files(topic))
    return f"{folder}/{_HIDDEN}" if files.mentions(root, names, rb"\bmypy\b") and not is_begun else folder


def needs_shield(probes: Iterable[str]) -> bool:
    return any(name.endswith(".py") for name in probes)


def shield_probes(folder: TrackedFolder, is_committing: bool = True) -> None:
    """Keep pytest out of the topic's folder: in a Python project from the first commit, else once a probe is Python."""
    topic = folder.topic
    if is_committing and b"IS_HYPO_ARCHIVE" in (folder.read("conftest.py") or b""):  # as 0.1.0 wrote it
        folder.write("conftest.py", None)
    if not all(map(folder.has, SHIELD)) and (
        needs_shield(probe_files(topic))
        or (is_committing and not folder.has(topic.layout.ledger) and topic.checkout.exact("ls-files", "--", "*.py"))
    ):
        for name, content in SHIELD.items():
            folder.write(name, content)


def digest(found: str) -> str:
    """Return the short form of a fingerprint, in which a run or a verdict names its inputs."""
    return sha256(found.encode()).hexdigest()[:16]


def save_probes(topic: Topic) -> None:
    """Copy each version of a probe that runs into the journal. Note one that holds a secret known only to this run."""
    for path in probe_files(topic):
        file, name = topic.checkout.path(path), f"probes/{digest(fingerprint(topic.root, path))}"
        if not topic.journal.find(name) and os.lstat(file).st_size <= FILE_LIMIT:
            copy_file(file, topic.journal.writable(name))
        if not os.path.islink(file) and (local := why_local(topic, topic.journal.read(name) or b"")):
            topic.journal.save(name, local)


def judged_when_run(topic: Topic, name: str) -> Local | None:
    """Return why a probe had to stay local when it ran as it is now, if it had to."""
    local: Local | None = topic.journal.load(f"probes/{digest(fingerprint(topic.root, topic.path(name)))}")
    return local


def restore_probes(topic: Topic) -> None:
    """Bring back the probes that the round rests on, where git has removed them. One in a stash is left to that."""
    wanted: dict[str, str] = {}
    for _, event in topic.state.round.events if topic.state.round else ():
        wanted |= event.data.get("inputs", {}) | event.data.get("probes", {})
    for path, version in wanted.items():
        is_gone = is_under(path, [topic.path(topic.layout.probes)]) and not os.path.lexists(f"{topic.root}/{path}")
        if is_gone and (copy := topic.journal.find(f"probes/{version}")) and not _is_stashed(topic, path):
            copy_file(copy, confined(topic.root, path))
            topic.listener.notice(f"the probe {path} was gone, and is back as it last ran")


def _is_stashed(topic: Topic, path: str) -> bool:
    git = topic.checkout.exact
    stashes = (git.ask("rev-list", "--walk-reflogs", "refs/stash", "--") or "").split()
    return any(git.ask("cat-file", "-e", f"{stash}^3:{path}") is not None for stash in stashes)

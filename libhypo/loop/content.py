"""What a run runs on: the source, the probes, and the scripts that its command names."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256

from libhypo.git.snapshot import ABSENT, Snapshot, fingerprint, is_junk, take
from libhypo.protocol.events import Check
from libhypo.topic.leftovers import Leftovers
from libhypo.topic.topic import Topic

OUTSIDE = "(outside) "  # marks a script that lies outside the worktree
_SCRIPT = r".*\.(?:py|sh|bash|zsh|[cm]?[jt]sx?|rb|pl|t|php|go|rs|lua|bats|R|sql)"
_TEST = (
    r"(?i)(?:^|/)(?:tests?|specs?|__tests__|__snapshots__|testdata|fixtures?|e2e)/"
    r"|(?:^|/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$|[_.-](?:tests?|spec)\.\w+$|(?-i:Tests?)\.\w+$|\.(?:t|bats)$"
)


def is_test(path: str) -> bool:
    """Whether a path is a test file by convention."""
    return re.search(_TEST, path) is not None


def source(topic: Topic) -> Snapshot:
    return take(topic.checkout, (*topic.archive, *topic.state.framing.get("link", ())))


def probe_files(topic: Topic) -> Iterator[str]:
    failed = topic.checkout.path(topic.path(topic.layout.failed_fixes))
    for folder, folders, names in os.walk(topic.checkout.path(topic.path(topic.layout.probes))):
        folders[:] = [name for name in folders if not is_junk(name) and f"{folder}/{name}" != failed]
        yield from (f"{folder[len(topic.root) + 1 :]}/{name}" for name in names if not is_junk(name))


def with_probes(topic: Topic) -> Snapshot:
    snapshot = source(topic)
    probes = {path: fingerprint(topic.root, path) for path in probe_files(topic)}
    return snapshot._replace(dirty=snapshot.dirty | probes, untracked=snapshot.untracked.union(probes))


def named_files(topic: Topic, check: Check) -> dict[str, str]:
    """The scripts that a command names: a key that can be recorded, and the absolute path."""
    command = check["command"]
    words = re.split(r"[\s;&|<>()'\"]+", command) if isinstance(command, str) else command
    found = {}
    for index, word in enumerate(words[:1000]):
        name = word.partition("::")[0]
        if (
            "[redacted" in name
            or "\0" in name
            or not (re.fullmatch(_SCRIPT, name) or (index == 0 and name[:2] == "./"))
        ):
            continue
        file = os.path.realpath(
            os.path.join(topic.root, check.get("cwd", ""), topic.redactor.restore(name, topic.root))
        )
        if os.path.isfile(file):
            inside = file.removeprefix(topic.root + "/")
            found[OUTSIDE + os.path.basename(file) if inside == file or inside.startswith(".git/") else inside] = file
    return found


def fingerprints(topic: Topic, checks: Iterable[Check], paths: Iterable[str] = ()) -> dict[str, str]:
    """Of the scripts that `checks` name, and of `paths`. What runs did to them does not count."""
    leftovers = Leftovers(topic)
    files = {path: topic.checkout.path(path) for path in paths}
    for check in checks:
        files |= named_files(topic, check)
    tokens = {key: leftovers.origin(key, fingerprint(*os.path.split(file))) for key, file in files.items()}
    return {key: sha256(found.encode()).hexdigest()[:16] for key, found in tokens.items() if found != ABSENT}


def moved(then: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    return sorted(path for path in then.keys() | now.keys() if then.get(path) != now.get(path))

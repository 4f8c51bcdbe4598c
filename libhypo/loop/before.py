"""A scratch checkout of the code before a change. The user's tree is never used for that."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from libhypo.atomic import copy_file
from libhypo.evidence.check_files import named_files
from libhypo.git.objects import GITLINK, listed
from libhypo.git.worktrees import copy_work, make_repository
from libhypo.loop import content
from libhypo.loop.edits import edits_since, private_objects
from libhypo.loop.origin import Origin, origin_of_fix
from libhypo.loop.sharing import share_links
from libhypo.protocol.events import Check
from libhypo.source.path_kinds import DEPENDENCIES, is_junk, is_test, is_under
from libhypo.source.snapshot import ABSENT, fingerprint
from libhypo.topic.topic import Topic

_COPIED = 32 << 20  # of an ignored file


@contextmanager
def tree_before(topic: Topic, origin: Origin, overlay: Collection[str]) -> Iterator[str]:
    """The origin's source, with the present probes and the present `overlay` paths laid over it."""
    with tempfile.TemporaryDirectory(prefix="git-hypo-", ignore_cleanup_errors=True) as top:
        tree = os.path.join(os.path.realpath(top), os.path.basename(topic.root))
        with private_objects(topic) as objects:
            entries: dict[str, str | None] = {
                path: entry
                for path, entry in listed(objects.git("ls-tree", "-r", "-z", "HEAD"), 0, 2).items()
                if not is_under(path, topic.archive)
            }
            moved = [change.path for change in objects.differences(origin.anchor, "HEAD")]
            entries |= origin.versions(
                objects, [*(p for p in moved if not is_under(p, topic.archive)), *origin.entries]
            )
            submodules = tuple(path for path, entry in entries.items() if entry and entry.startswith(GITLINK))
            objects.unpack({path: entry for path, entry in entries.items() if path not in submodules}, tree)
        laid = [*overlay, *content.probe_files(topic)]
        gone = {path for path in laid if fingerprint(topic.root, path) == ABSENT}
        copy_work(topic.root, tree, gone, [path for path in laid if path not in gone])
        _bring_ignored(topic, origin, tree, submodules)
        make_repository(topic.checkout, tree, origin.anchor)
        try:
            yield tree
        finally:
            _outdate_shared_builds(topic, moved)


def _outdate_shared_builds(topic: Topic, committed: list[str]) -> None:
    """A linked folder may now hold a build of the old code, which make would take for fresh."""
    links = [path for path in topic.state.framing.get("link", ()) if os.path.basename(path) not in DEPENDENCIES]
    if any(os.path.isdir(topic.checkout.path(path)) for path in links):
        for path in {*committed, *content.source(topic).dirty}:
            if fingerprint(topic.root, path).startswith(("file:", "exec:")):
                os.utime(topic.checkout.path(path))


def _bring_ignored(topic: Topic, origin: Origin, tree: str, submodules: tuple[str, ...]) -> None:
    """Dependencies are shared and generated files are copied. Build folders are not: they hold the change."""
    shared = (*submodules, *DEPENDENCIES, *(path for path in origin.ignored if os.path.basename(path) in DEPENDENCIES))
    share_links(topic, topic.root, tree, shared)
    for path in origin.ignored:
        file = topic.checkout.path(path)
        if (
            os.path.isfile(file)
            and os.path.getsize(file) < _COPIED
            and not is_junk(path)
            and not os.path.lexists(f"{tree}/{path}")
        ):
            copy_file(file, f"{tree}/{path}")
            shutil.copystat(file, f"{tree}/{path}", follow_symlinks=False)  # older than the source, so make rebuilds it


def tests_among(topic: Topic, paths: Collection[str], checks: Sequence[Check], test_paths: Sequence[str]) -> list[str]:
    """The changed paths that are tests: by convention, by `test_paths`, or new scripts that a check names."""
    named = {key for check in checks for key in named_files(topic, check)}
    return [path for path in paths if is_under(path, test_paths) or is_test(path) or path in named]


@contextmanager
def tree_before_fix(topic: Topic, checks: Sequence[Check] = (), test_paths: Sequence[str] = ()) -> Iterator[str]:
    """The code at node 1. With `checks`, the tests as they are now are laid over it."""
    origin, overlay = origin_of_fix(topic), []
    if checks:
        with private_objects(topic) as objects:
            changes = edits_since(topic, origin, objects).changes
        overlay = [
            *tests_among(topic, [change.path for change in changes], (), test_paths),
            *tests_among(topic, [change.path for change in changes if not change.old], checks, ()),
        ]
    with tree_before(topic, origin, overlay) as tree:
        yield tree

"""Give a topic's worktree the untracked things of the main checkout that its runs need."""

import os

from libhypo.errors import first_few
from libhypo.evidence.check_files import CheckFiles, script_words
from libhypo.git.checkout import open_checkout
from libhypo.git.worktrees import copy_work, untracked_paths
from libhypo.protocol.capability import has_changed_source
from libhypo.protocol.events import Check
from libhypo.protocol.state import IN_REPAIR
from libhypo.runs.copies import copy_absent
from libhypo.runs.links import share_all, unshare
from libhypo.source.builds import is_build
from libhypo.source.path_kinds import is_dependency, is_junk
from libhypo.topic.topic import Topic


def linked_paths(topic: Topic) -> list[str]:
    """Return the links that apply: no build, nothing that is copied, and with a set-up command no dependency folder."""
    main, framing = topic.worktrees[0].root, topic.state.framing
    return [
        path
        for path in framing.get("link", ())
        if not (framing.get("setup") and is_dependency(path))
        and path not in framing.get("copy", ())
        and not is_build(main, path)
    ]


def bring_ignored(topic: Topic) -> None:
    main, framing, links = topic.worktrees[0].root, topic.state.framing, linked_paths(topic)
    for path in set(framing.get("link", ())).difference(links):
        unshare(main, topic.root, path)
    copy_absent(main, topic.root, framing.get("copy", ()))
    share_all(main, topic.root, links)


def bring_scripts(topic: Topic, check: Check) -> None:
    """Copy what a check runs, where that is untracked and was written in the main checkout after the start.

    Those are the scripts that it names and, until a fix is begun, the tests and the settings that its runner collects.
    """
    if not topic.has_own_worktree:
        return
    main = topic.worktrees[0].root
    named = {os.path.normpath(os.path.join(check.get("cwd", ""), word)) for word in script_words(check)}
    files = CheckFiles(topic, check)
    collects = files.runs_tests and topic.state.phase not in IN_REPAIR and not has_changed_source(topic.state)

    def is_absent(path: str) -> bool:
        return os.path.isfile(f"{main}/{path}") and not os.path.lexists(f"{topic.root}/{path}")

    if not collects and not any(map(is_absent, named)):
        return
    carried = topic.journal.load("carried") or []
    untracked = set(untracked_paths(open_checkout(main)))
    new = [path for path in sorted(untracked.difference(carried)) if not is_junk(path)]  # a carried one was deleted
    if paths := [path for path in new if (path in named or (collects and files.covers(path))) and is_absent(path)]:
        copy_work(main, topic.root, (), paths)
        topic.journal.save("carried", [*carried, *paths])
        topic.listener.notice(f"copied from the main checkout, where it is untracked: {first_few(paths)}")

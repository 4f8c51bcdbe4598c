"""Give a topic's worktree the untracked things of the main checkout that its runs need."""

import os

from libhypo.evidence.check_files import script_words
from libhypo.git.checkout import open_checkout
from libhypo.git.runner import split
from libhypo.git.worktrees import copy_work
from libhypo.protocol.events import Check
from libhypo.runs.copies import copy_absent
from libhypo.runs.links import share_all, unshare
from libhypo.source.builds import is_build
from libhypo.source.path_kinds import is_dependency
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
    """Copy the untracked scripts that a check names, and that were written in the main checkout after the start."""
    main = topic.worktrees[0].root
    named = {os.path.normpath(os.path.join(check.get("cwd", ""), word)) for word in script_words(check)}
    wanted = {
        path
        for path in named
        if not path.startswith(("/", "../"))
        and os.path.isfile(f"{main}/{path}")
        and not os.path.lexists(f"{topic.root}/{path}")
    }
    if not wanted or not topic.has_own_worktree:
        return
    carried = topic.journal.load("carried") or []
    listing = open_checkout(main).exact(
        "--literal-pathspecs", "ls-files", "-z", "-o", "--exclude-standard", "--", *wanted
    )
    if paths := [path for path in split(listing) if path not in carried]:  # one that was there has been deleted
        copy_work(main, topic.root, (), paths)
        topic.journal.save("carried", [*carried, *paths])
        topic.listener.notice(f"copied from the main checkout, where it is untracked: {', '.join(paths)}")

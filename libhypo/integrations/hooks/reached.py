"""Find the other worktrees that a tool call reached. A Claude subagent's events name only the main checkout."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from libhypo.disk.paths import root_of
from libhypo.errors import HypoError
from libhypo.git.checkout import Checkout
from libhypo.integrations.hooks.clients import Event

_LIMIT = 256 << 10  # of a command
_WORKING_VERBS = ("start", "path", "brief", "exec", "probe", "fix", "unit", "restore")  # others only look at a topic


def _main_root(checkout: Checkout) -> str:
    """Return the main checkout's root, or "" where the git folder does not lie in one."""
    return os.path.dirname(checkout.common_dir) if checkout.common_dir.endswith("/.git") else ""


def _roots(checkout: Checkout) -> Iterator[str]:
    """Yield the repository's worktrees. This runs after every tool call, so git is not asked."""
    if main := _main_root(checkout):
        yield main
    with suppress(OSError):
        for entry in os.scandir(f"{checkout.common_dir}/worktrees"):
            with suppress(OSError), open(f"{entry.path}/gitdir", "rb") as file:
                yield os.path.dirname(os.path.realpath(os.path.join(entry.path, os.fsdecode(file.read().strip()))))


def _topic_root(checkout: Checkout, words: list[str]) -> str:
    """Return the worktree of the topic that the words of a `git hypo` command work on, or ""."""
    verb = next((word for word in words if word in _WORKING_VERBS), None)
    if not verb:
        return ""
    from libhypo.git.worktrees import list_worktrees
    from libhypo.topic.locate import find_topics, pick

    worktrees = list_worktrees(checkout)
    named = {word.partition("=")[2] for word in words if word.startswith(("--topic=", "HYPO_TOPIC="))}
    named.update(word for before, word in zip(words, words[1:], strict=False) if before in ("-t", "--topic"))
    with suppress(HypoError, OSError):  # the command has told the agent of it
        if verb == "start":
            found = (one for one in find_topics(worktrees, checkout.root) if {one.name, one.dated}.intersection(words))
            return next((one.worktree.root for one in found), "")
        return pick(worktrees, checkout.root, min(named, default=os.environ.get("HYPO_TOPIC"))).worktree.root
    return ""


def _places(checkout: Checkout, command: str) -> Iterator[str]:
    """Yield the folders in which a command line runs, and the worktree of each topic that it works on."""
    from libhypo import shell

    for folder, one in shell.walk(command):
        yield folder
        words = one.words[: one.words.index("--")] if "--" in one.words else one.words
        program, *rest = shell.unwrap(words) or ("",)
        name = os.path.basename(program)
        if name.startswith("git-hypo") or (name == "git" and "hypo" in rest):
            yield _topic_root(checkout, [name.removeprefix("git-hypo-"), *words])


def other_worktrees(checkout: Checkout, event: Event) -> list[str]:
    """Return the roots of the worktrees that the event's command or edit reached, apart from the checkout's own.

    To name a path in the main checkout is not enough: the user works there, and it has the tools that all share.
    """
    if not (roots := [root for root in _roots(checkout) if root != checkout.root]):
        return []
    here = next((folder for folder in event.folders if root_of(os.path.realpath(folder), [checkout.root])), "")

    def holding(paths: Iterable[str]) -> set[str]:
        full = (os.path.join(here, os.path.expanduser(path)) for path in set(paths) if path and "\0" not in path)
        return {root_of(os.path.realpath(path), [checkout.root, *roots]) for path in full}

    found, command = holding(event.edited), event.command
    if len(command) <= _LIMIT and any(sign in command for sign in ("hypo", "..", *map(os.path.basename, roots))):
        from libhypo.shell import all_words

        found |= holding(_places(checkout, command))
        found |= holding(word.rpartition("=")[2] for word in all_words(command)) - {_main_root(checkout)}
    return sorted(found - {"", checkout.root})

"""The command of each role. It comes from git config, and never from a file that a clone could bring."""

import os

from libhypo.errors import Refused, UsageError
from libhypo.git.runner import Git
from libhypo.topic.topic import Topic


def _is_committed(topic: Topic, file: str) -> bool:
    """A repository's config may include one of its own files."""
    return any(
        Git(tree.root, topic.checkout.git.environment)
        .exact()
        .ask("ls-files", "--", f":(literal,icase){path[len(tree.root) + 1 :]}")
        for path in {os.path.normpath(file), os.path.realpath(file)}
        for tree in topic.worktrees
        if path.startswith(tree.root + "/")
    )


def role_command(topic: Topic, role: str) -> str:
    key = f"hypo.{role}"
    hint = f"git config {key} COMMAND; git hypo help round has examples"
    origin, _, command = (topic.checkout.git.ask("config", "-z", "--show-origin", "--get", key) or "").partition("\0")
    if not command.strip("\0").strip():
        raise UsageError(
            "no-agent",
            f"it is the {role}'s turn, and git config has no {key}",
            f"{hint}\nor take the step yourself: git hypo brief",
        )
    file = os.path.join(topic.root, origin.removeprefix("file:"))
    if origin.startswith("file:") and _is_committed(topic, file):
        raise Refused(
            "committed-agent",
            f"a role's command never comes from a committed file, and {key} is set in {os.path.normpath(file)}",
            f"take it out of that file, then: {hint}",
        )
    return command.removesuffix("\0")

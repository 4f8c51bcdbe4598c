"""Give hooks and the skill a git alias, so that they find git-hypo where a client's PATH lacks it.

It is in git's own config, so the files that a team commits hold no path of one machine.
"""

import os
from typing import NamedTuple

from libhypo.git.checkout import Checkout
from libhypo.git.launcher import ALIAS, alias_for, is_our_alias, program_folder
from libhypo.git.runner import Git, unhooked_environment

_ON_EVERY_PATH = ("/usr/bin", "/bin")


class AliasEdit(NamedTuple):
    """A change of the alias in a repository's config, or without a `checkout`, in the user's."""

    checkout: Checkout | None
    action: str
    value: str

    def __str__(self) -> str:
        whose = "the repository's" if self.checkout else "your"
        return f"{ALIAS} in {whose} git config, for shells whose PATH lacks git-hypo"

    def apply(self) -> None:
        git, scope = _config(self.checkout)
        git("config", scope, *((ALIAS, self.value) if self.value else ("--unset", ALIAS)))


def _config(checkout: Checkout | None) -> tuple[Git, str]:
    return (checkout.git, "--local") if checkout else (Git(os.sep, unhooked_environment()), "--global")


def plan_alias(checkout: Checkout | None, is_wanted: bool) -> AliasEdit | None:
    """Plan to write or remove the alias. One that someone else wrote stays."""
    git, scope = _config(checkout)
    old, folder = git.ask("config", scope, "--get", ALIAS) or "", program_folder()
    new = alias_for(folder) if is_wanted and folder and folder not in _ON_EVERY_PATH else ""
    if old == new or (old and not is_our_alias(old)):
        return None
    return AliasEdit(checkout, "remove" if not new else "update" if old else "create", new)


def has_alias(checkout: Checkout | None) -> bool:
    """Whether git has an alias for git-hypo, in any of its config files."""
    return bool(_config(checkout)[0].ask("config", "--get", ALIAS))

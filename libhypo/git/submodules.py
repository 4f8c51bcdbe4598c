"""List a checkout's submodules, and fill them from another checkout's clones."""

import os
import re

from libhypo.git.changes import uncommitted
from libhypo.git.checkout import Checkout, open_checkout
from libhypo.git.runner import Git, unhooked_environment
from libhypo.git.worktrees import copy_work


def submodules(checkout: Checkout) -> dict[str, str]:
    """Return the commit that the index has for each submodule's path."""
    listing = b"\0" + checkout.exact("ls-files", "-z", "--stage", "--sparse")
    return {os.fsdecode(path): oid.decode() for oid, path in re.findall(rb"\x00160000 (\w+) 0\t([^\0]*)", listing)}


def filled_submodules(checkout: Checkout) -> list[str]:
    paths = submodules(checkout) if os.path.exists(checkout.path(".gitmodules")) else ()
    return [path for path in paths if os.path.lexists(checkout.path(path + "/.git"))]


def fill_submodules(here: Checkout, there: Checkout) -> list[str]:
    """Clone into `there` each submodule that `here` has checked out, with no network. Return those that fail.

    Where both record the same commit, the clone is as the user has it: at its HEAD, with its uncommitted work.
    """
    if not os.path.exists(there.path(".gitmodules")):
        return []
    failed, recorded = [], submodules(here)
    for path, commit in submodules(there).items():
        folder = there.path(path)
        if not os.path.lexists(here.path(path + "/.git")) or os.path.islink(folder):
            continue
        if not os.path.isdir(folder) or os.listdir(folder):  # left out by a sparse checkout, or filled
            continue
        origin = open_checkout(here.path(path))
        clone = _clone(origin, folder, None if recorded.get(path) == commit else commit)
        failed += [f"{path}/{inner}" for inner in fill_submodules(origin, clone)] if clone else [path]
    return failed


def _clone(origin: Checkout, folder: str, commit: str | None) -> Checkout | None:
    git = Git(folder, unhooked_environment()).using("core.hooksPath=/dev/null", GIT_ALLOW_PROTOCOL="file")
    if git.ask("clone", "--quiet", "--no-checkout", "--origin=origin", "--", origin.root, ".") is None:
        return None
    if url := origin.exact.ask("config", "remote.origin.url"):
        git("config", "remote.origin.url", url)
    git("config", "lfs.storage", origin.common_dir + "/lfs")
    if git.ask("checkout", "--quiet", "--detach", commit or origin.exact.text("rev-parse", "HEAD")) is None:
        return None
    if commit is None:
        paths = [path for path in uncommitted(origin).all() if not os.path.isdir(origin.path(path))]
        gone = [path for path in paths if not os.path.lexists(origin.path(path))]
        copy_work(origin.root, folder, gone, set(paths).difference(gone))
    return open_checkout(folder)

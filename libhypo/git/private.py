"""What one worktree remembers for itself, and never commits: saved files and loose objects.

It lives in the worktree's git folder. Where that is read-only, as in agent sandboxes, new data goes to a
self-ignoring folder in the worktree. Both places are always read.
"""

import json
import os
from functools import cached_property
from typing import Any

from libhypo.disk.atomic import replace_file
from libhypo.disk.paths import latest
from libhypo.git.checkout import Checkout
from libhypo.git.runner import Git

FALLBACK = ".git-hypo"


def make_fallback(root: str) -> str:
    """Return a worktree's self-ignoring folder, which is made if need be."""
    if not os.path.exists((folder := os.path.join(root, FALLBACK)) + "/.gitignore"):
        replace_file(folder + "/.gitignore", b"*\n")
    return folder


class Private:
    def __init__(self, checkout: Checkout, folder: str = "") -> None:
        """A temporary `folder` takes the place of that in the git folder."""
        self._checkout = checkout
        self._own, self._fallback = folder or os.path.join(checkout.git_dir, "hypo"), checkout.path(FALLBACK)

    @cached_property
    def _trusts_fallback(self) -> bool:
        """A clone could bring a folder of that name, with orders in it."""
        return not os.path.islink(self._fallback) and not self._checkout.exact(
            "ls-files", "-z", "--", f":(icase){FALLBACK}"
        )

    def _folders(self) -> list[str]:
        has_fallback = os.path.isdir(self._fallback) and self._trusts_fallback
        return [self._own, self._fallback] if has_fallback else [self._own]

    def writable(self, name: str) -> str:
        """Return the path under which to store `name`. Its folder exists."""
        folder = self._own
        if (
            not os.access(folder if os.path.exists(folder) else self._checkout.git_dir, os.W_OK)
            and self._trusts_fallback
        ):
            folder = make_fallback(self._checkout.root)
        path = os.path.join(folder, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        return path

    def find(self, name: str) -> str | None:
        return latest(name, self._folders())

    def load(self, name: str) -> Any:
        """Return the value saved under `name`, or None."""
        path = self.find(name)
        if path is None:
            return None
        with open(path, "rb") as file:
            return json.load(file)

    def save(self, name: str, value: Any) -> None:
        replace_file(self.writable(name), json.dumps(value).encode(), durable=True)

    def git(self) -> Git:
        """Return an exact git whose new objects stay here, out of the repository and safe from its gc."""
        objects = os.path.dirname(self.writable("objects/"))
        return self._checkout.exact.writing_objects_to(objects, *self.object_folders(), self._checkout.objects)

    def reader(self) -> Git:
        """Return an exact git that also finds the objects kept here. Nothing is created."""
        return self._checkout.exact.writing_objects_to(self._checkout.objects, *self.object_folders())

    def object_folders(self) -> list[str]:
        return [path for folder in self._folders() if os.path.isdir(path := folder + "/objects")]

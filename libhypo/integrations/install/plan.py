"""Edits to files outside any topic: all planned first, so that a refusal or a dry run changes nothing."""

import os
import stat
from typing import NamedTuple

from libhypo.disk.atomic import replace_file
from libhypo.errors import Failed, Refused
from libhypo.git.checkout import Checkout

LIMIT = 16 << 20


class Edit(NamedTuple):
    path: str
    old: bytes | None  # None where there is no file
    new: bytes | None
    is_executable: bool = False

    @property
    def action(self) -> str:
        if self.old == self.new:
            return "update" if self.is_executable and not os.access(self.path, os.X_OK) else "keep"
        return "create" if self.old is None else "remove" if self.new is None else "update"


class InstallPlan(NamedTuple):
    edits: list[Edit]
    notes: list[str]  # what the user still has to do, or should know
    base: str = ""  # folders below this one go when they are left empty

    @property
    def pending(self) -> list[Edit]:
        """Return the edits that change something."""
        return [edit for edit in self.edits if edit.action != "keep"]


def read_if_exists(path: str) -> bytes | None:
    """Return what a file holds, behind any symlink, or None if there is none."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    except NotADirectoryError:
        raise Failed("not-a-folder", f"a file stands where {path} needs a folder", "move that file away") from None
    if not stat.S_ISREG(status.st_mode):
        raise Failed("not-a-file", f"{path} is not a plain file", "move it away, and run the command again")
    if status.st_size > LIMIT:
        raise Failed("too-large", f"{path} is over the limit of {LIMIT >> 20} MiB", "move it away, or shorten it")
    with open(path, "rb") as file:
        return file.read()


def refuse_escaping_symlinks(checkout: Checkout, plan: InstallPlan) -> None:
    """Refuse a write that a tracked symlink leads out of the worktree. A user's own symlink is followed anywhere."""
    links = set()
    for edit in plan.pending:
        target = os.path.relpath(os.path.realpath(edit.path), checkout.root).split("/")
        if target[0] == ".." or ".git" in target:
            path = edit.path
            while path.startswith(checkout.root + "/"):
                if os.path.islink(path):
                    links.add(os.path.relpath(path, checkout.root))
                path = os.path.dirname(path)
    if links and (tracked := checkout.exact.text("--literal-pathspecs", "ls-files", "--", *links)):
        raise Refused(
            "outside-worktree",
            f"{tracked.splitlines()[0]} is a tracked symlink that leads out of the working tree",
            "replace it with a real file or folder, or install for all your projects with --user",
        )


def _write(edit: Edit, content: bytes) -> None:
    """Write the file behind any symlink, and keep the permissions that it had."""
    path = os.path.realpath(edit.path)
    mode = None if edit.old is None else stat.S_IMODE(os.stat(path).st_mode)
    replace_file(path, content, mode, edit.is_executable)


def _prune(folder: str, base: str) -> None:
    while base and folder.startswith(base + "/") and not os.path.islink(folder) and not os.listdir(folder):
        os.rmdir(folder)
        folder = os.path.dirname(folder)


def apply(plan: InstallPlan) -> None:
    """Make the planned edits."""
    for edit in plan.pending:
        try:
            if edit.new is not None:
                _write(edit, edit.new)
            elif os.path.lexists(edit.path):  # two planned paths can be one file, through a symlink
                os.unlink(edit.path)
                _prune(os.path.dirname(edit.path), plan.base)
        except OSError as error:
            raise Failed(
                "disk",
                f"cannot {edit.action} {edit.path}: {error.strerror}",
                "fix that, and run the command again; an agent's sandbox may forbid it, so use your own terminal",
            ) from None

"""Copy the skill to where agent clients look. A receipt tells an earlier release's file from one a user edited."""

import os

import libhypo
from libhypo.errors import Failed, Refused
from libhypo.integrations.hooks.clients import CLAUDE
from libhypo.integrations.install.plan import Edit, InstallPlan, read_if_exists
from libhypo.ledger.files import checksum

NAME = "git-hypo"
_RECEIPT = ".installed"  # a line for each file: its checksum, a space, its name


def skill_folders(root: str | None, client: str | None = None) -> list[str]:
    """Return the skill's folders under `root`, or else in the user's home. Cursor reads those of the other two."""
    home = root or os.path.expanduser("~")
    folders = {"claude": CLAUDE.folder(root), "codex": f"{home}/.agents", "cursor": f"{home}/.cursor"}
    return [f"{folders[name]}/skills/{NAME}" for name in ([client] if client else ["claude", "codex"])]


def _files(top: str) -> dict[str, bytes]:
    paths = (os.path.join(folder, name) for folder, _, names in os.walk(top) for name in names)
    return {os.path.relpath(path, top): read_if_exists(path) or b"" for path in sorted(paths)}


def shipped_skill() -> dict[str, bytes]:
    files = _files(os.path.join(libhypo.__path__[0], "capabilities", "agents", "skill"))
    if "SKILL.md" not in files:
        raise Failed("broken-install", "this installation lacks the skill's files", "install git-hypo again")
    return files


def _plan_folder(folder: str, wanted: dict[str, bytes], remove: bool, force: bool) -> tuple[list[Edit], list[str]]:
    """Return the edits, and the files in their way that we did not write."""
    present = _files(folder)
    receipt = present.pop(_RECEIPT, None)
    rows = (line.partition(" ") for line in (receipt or b"").decode("utf-8-sig", "replace").splitlines())
    written = {name: digest for digest, _, name in rows}
    sums = {name: checksum(content) for name, content in wanted.items()}
    edits, edited = [], []
    for name in sorted(wanted.keys() | (written.keys() & present.keys())):
        path, old, new = os.path.join(folder, name), present.get(name), None if remove else wanted.get(name)
        if old is not None and not force and checksum(old) not in (sums.get(name), written.get(name)):
            if name in wanted:
                edited.append(path)
        else:
            is_same = old is not None and new is not None and checksum(old) == sums[name]
            edits.append(Edit(path, old, old if is_same else new))
    listing = "".join(f"{digest} {name}\n" for name, digest in sums.items()).encode()
    edits.append(Edit(f"{folder}/{_RECEIPT}", receipt, None if remove else receipt if written == sums else listing))
    return edits, edited


def plan_skill(folders: list[str], base: str, remove: bool, force: bool) -> InstallPlan:
    """Plan to install or remove the skill. Files that the user edited stay, unless `force` is set."""
    wanted, plan = shipped_skill(), InstallPlan([], [], base)
    for folder in {os.path.realpath(folder): folder for folder in folders}.values():
        edits, edited = _plan_folder(folder, wanted, remove, force)
        if edited and not remove:
            raise Refused(
                "edited-skill",
                f"{edited[0]} is not as this command wrote it, so nothing was changed",
                "save what you want of it, then replace it: git hypo install skill --force",
            )
        plan.edits.extend(edits)
        plan.notes.extend(f"{path} was edited, so it stays; --force removes it" for path in edited)
    return plan

"""Commit named content through `git commit`, so that hooks and signing apply, and touch nothing else."""

import os
import re
import shutil
from collections.abc import Collection, Sequence

from libhypo.errors import Failed
from libhypo.git.checkout import Checkout
from libhypo.git.objects import GITLINK, NAMED_PATHS, Change, Entry, Objects, Overlay, index_rows, temporary_folder
from libhypo.git.runner import Git, joined, split

FINISH = "git hypo commit"
_HOOK_SETTINGS = ".pre-commit-config.yaml"  # pre-commit refuses every commit while it sees an unstaged edit to this
# a file in the git folder: (the operation that it marks, the command that then commits what is staged)
_UNDER_WAY = {
    "MERGE_HEAD": ("a merge", "git commit"),
    "CHERRY_PICK_HEAD": ("a cherry-pick", "git cherry-pick --continue"),
    "REVERT_HEAD": ("a revert", "git revert --continue"),
    "rebase-merge": ("a rebase", "git rebase --continue"),
    "rebase-apply/applying": ("git am", "git am --continue"),
    "rebase-apply": ("a rebase", "git rebase --continue"),
    "BISECT_LOG": ("a bisection", "git commit"),
}


def unfinished_operation(checkout: Checkout) -> tuple[str, str] | None:
    """Return the git operation that a commit now would finish or disturb, and the command that goes on with it."""
    in_reftable = os.path.isdir(os.path.join(checkout.git_dir, "reftable"))
    for name, operation in _UNDER_WAY.items():
        if os.path.exists(os.path.join(checkout.git_dir, name)) or (
            in_reftable and name.endswith("_HEAD") and checkout.exact.ask("rev-parse", "--verify", "-q", name)
        ):
            return operation
    return None


def under_way(checkout: Checkout) -> str | None:
    """Return the name of the unfinished git operation, if there is one."""
    return operation[0] if (operation := unfinished_operation(checkout)) else None


def unmerged(checkout: Checkout) -> set[str]:
    """Return the paths that have a conflict. `git stash pop` leaves one with no operation under way."""
    return {row.partition("\t")[2] for row in split(checkout.exact("ls-files", "-z", "--unmerged"))}


def require_committable(checkout: Checkout) -> None:
    if what := under_way(checkout):
        raise Failed("commit-failed", f"{what} is under way", f"finish or abort it, then run: {FINISH}")
    if checkout.is_read_only:
        raise Failed(
            "commit-failed",
            f"{checkout.git_dir} is read-only",
            f"outside the sandbox, or where it is writable, run: {FINISH}",
        )
    if os.path.exists(checkout.index + ".lock"):
        raise Failed(
            "commit-failed",
            f"{checkout.index}.lock exists",
            f"wait for the other git process, or remove the file if there is none; then run: {FINISH}",
        )


def carry_over(objects: Objects, change: Change, onto: Entry | None) -> tuple[bool, Entry | None]:
    """Return whether the change can be made in another version of its file, and the entry that results."""
    if onto in (change.old, change.new):
        return True, change.new
    if not (onto and change.old and change.new) or not all(e.is_file for e in (onto, change.old, change.new)):
        return change.new is None, change.new
    mode = onto.mode if change.old.mode == change.new.mode else change.new.mode
    if onto.oid in (change.old.oid, change.new.oid):
        return True, Entry.of(mode, change.new.oid)
    from libhypo.git.hunks import transplant

    blobs = objects.blobs([change.old, change.new, onto])
    content = transplant(blobs[change.old], blobs[change.new], blobs[onto])
    return (False, change.new) if content is None else (True, objects.store(content, mode))


def import_objects(checkout: Checkout, source: Git, entries: Collection[Entry | None]) -> None:
    """Copy blobs from a private store into the repository."""
    if ids := "".join(entry.oid + "\n" for entry in entries if entry and entry.mode != GITLINK):
        checkout.exact("unpack-objects", "-q", stdin=source("pack-objects", "-q", "--stdout", stdin=ids.encode()))


class Rejected(Failed):
    """`git commit` itself failed: a hook, the signing or the identity."""


def commit(
    checkout: Checkout, message: str, files: Sequence[str], entries: Overlay, author: Git, signs_off: bool = False
) -> bool:
    """Commit `files` as they are on disk, and `entries` as given, on top of HEAD. False if nothing differs."""
    with temporary_folder() as scratch:
        index = os.path.join(scratch, "index")
        if os.path.exists(checkout.index):
            shutil.copy2(checkout.index, index)  # its stat data saves git from reading every file
        git = checkout.exact.using(GIT_INDEX_FILE=index)
        head = git.text("rev-parse", "HEAD")
        git("read-tree", "--reset", "-i", head)
        git("update-index", "-z", "--add", "--remove", "--stdin", stdin=joined(files))
        if entries:
            git("update-index", "-z", "--index-info", stdin=index_rows(entries, len(head)))
        if git.start("diff-index", "--cached", "--quiet", "--ignore-submodules=none", head, "--").wait()[0] == 0:
            return False
        if _HOOK_SETTINGS not in entries and os.path.exists(checkout.path(_HOOK_SETTINGS)):
            git.start("update-index", "--skip-worktree", "--", _HOOK_SETTINGS).wait()
        user = author.using("core.splitIndex=false", GIT_INDEX_FILE=index)
        options = ("--quiet", "--cleanup=whitespace", *["--signoff"] * signs_off)
        call = user.start("commit", *options, "--file=-", stdin=message.encode())
        status, output = call.wait()
    if status:
        printed = "\n".join(filter(None, (output.decode(errors="replace").strip(), call.stderr)))
        raise Rejected(
            "commit-failed",
            f"git commit failed{':' if printed else ', as when a hook rejects it'}\n{printed}".strip(),
            f"fix that, then run: {FINISH}",
        )
    return True


def hidden_flags(checkout: Checkout, paths: Collection[str]) -> dict[str, bytes]:
    """Return those of the paths that are under assume-unchanged (h), skip-worktree (S) or both (s)."""
    if not paths:
        return {}
    names, wanted = paths if len(paths) <= NAMED_PATHS else (), set(paths)
    listing = checkout.exact("--literal-pathspecs", "ls-files", "-z", "-v", "--sparse", "--", *names)
    rows = re.findall(rb"\0([hsS]) ([^\0]*)", b"\0" + listing)
    return {path: flag for flag, name in rows if (path := os.fsdecode(name)) in wanted}


def update_index(checkout: Checkout, entries: Overlay, id_length: int, intents: Collection[str] = ()) -> None:
    """Set entries of the user's own index, and keep their flags. `intents` are added with --intent-to-add."""
    if not entries:
        return
    flagged = hidden_flags(checkout, entries)
    git = checkout.git.using("core.hooksPath=/dev/null")
    entries = {**entries, **dict.fromkeys(intents)}
    git("update-index", "-z", "--index-info", stdin=index_rows(entries, id_length))
    present = [path for path, entry in entries.items() if entry]
    add = ("--literal-pathspecs", "add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul")
    for option, paths in (("--refresh", present), ("--intent-to-add", list(intents))):
        if paths:
            git.start(*add, option, stdin=joined(paths)).wait()
    for option, tags in (("--assume-unchanged", b"hs"), ("--skip-worktree", b"sS")):
        if paths := [path for path in present if path in flagged and flagged[path] in tags]:
            git("update-index", "-z", option, "--stdin", stdin=joined(paths))


def follow_commit(checkout: Checkout, objects: Objects, old: str, new: str, ours: str) -> list[str]:
    """Bring the user's index up to a commit that was made without it; what they staged is kept. Return its paths."""
    changes = objects.differences(old, new)
    staged = objects.staged([change.path for change in changes])
    wanted: dict[str, Entry | None] = {}
    for change in changes:
        entry = staged.get(change.path)
        if change.path.startswith(ours + "/") or (change.old is None and is_intent_to_add(entry)):
            wanted[change.path] = change.new
        elif entry != change.new:
            fits, merged = carry_over(objects, change, entry)
            if fits and (merged or entry == change.old):
                wanted[change.path] = merged
    update_index(checkout, wanted, len(new))
    return [change.path for change in changes]


def is_intent_to_add(entry: Entry | None) -> bool:
    """Whether an index entry is empty, as `git add --intent-to-add` makes it."""
    return entry is not None and entry.oid[:16] in ("e69de29bb2d1d643", "473a0f4c3be8a936")

"""Patches that apply anywhere, pass whitespace fixers unchanged, and are shown to restore what they hold."""

import re
from collections.abc import Sequence

from libhypo.errors import Failed
from libhypo.git.objects import FILE, Change, Entry, Objects, listed
from libhypo.git.runner import Call, Git

_END = b"# end of patch\n"  # else an end-of-file fixer would strip a last, empty line of context


def make_patch(objects: Objects, changes: Sequence[Change]) -> bytes:
    """Return the patch, after it has been applied to the old versions and has given the new ones."""
    patch = objects.git.using("diff.suppressBlankEmpty=true", "core.quotePath=true")(
        "diff-tree",
        "-r",
        "--patch",
        "--binary",
        "--full-index",
        "--no-renames",
        "--no-ext-diff",
        "--no-textconv",
        "--no-color",
        "--src-prefix=a/",
        "--dst-prefix=b/",
        objects.tree({change.path: change.old for change in changes}),
        objects.tree({change.path: change.new for change in changes}),
        "--",
    )
    patch = b"".join(_fixer_proof(objects, section) for section in re.split(rb"(?m)^(?=diff --git )", patch)) + _END
    require_restores(objects, patch, changes)
    return patch


def _fixer_proof(objects: Objects, section: bytes) -> bytes:
    """A file whose lines end in spaces or CR goes in as binary: nothing else survives a whitespace fixer."""
    header = re.match(rb"(?s)(.*?\nindex (\w+)\.\.(\w+)[^\n]*\n)(--- [^\n]*\n\+\+\+ [^\n]*\n)", section)
    if not header:
        return section
    text = header[1] + header[4].replace(b"\t\n", b"\n") + section[header.end() :]
    if not re.search(rb"[ \t\v\f]\n|[\r\0]", text):
        return text
    from libhypo.git.hunks import binary_body

    old, new = (Entry.of(FILE, oid.decode()) for oid in header.group(2, 3))
    blobs = objects.blobs([old, new])
    return header[1] + binary_body(blobs[old], blobs[new])


def _start_apply(git: Git, patch: bytes) -> Call:
    """Apply a patch to this git's index, whatever the user's whitespace settings are."""
    return git.using("apply.ignoreWhitespace=no").start("apply", "--cached", "--whitespace=nowarn", stdin=patch)


def applied(objects: Objects, patch: bytes, commit: str) -> str:
    """Return the tree that a patch makes of a commit."""
    with objects.index({}, commit) as git:
        _start_apply(git, patch).output()
        return git.text("write-tree", "--missing-ok")


def require_restores(objects: Objects, patch: bytes, changes: Sequence[Change]) -> None:
    with objects.index({change.path: change.old for change in changes}) as git:
        call = _start_apply(git, patch)
        if call.wait()[0] or listed(git("ls-files", "-z", "--stage"), 1) != {c.path: c.new for c in changes if c.new}:
            raise Failed(
                "archive-does-not-restore",
                f"a patch would not restore these edits. {call.stderr}".strip(),
                "nothing was reverted; save or undo the edits by hand, then run the command again",
            )

"""Turn what a user typed into exactly one commit, and two commits into exactly one merge base."""

import os

from libhypo.errors import Failed, UsageError
from libhypo.git.checkout import Checkout
from libhypo.git.runner import Call


def is_shallow(checkout: Checkout) -> bool:
    return os.path.exists(_shallow_file(checkout))


def _shallow_file(checkout: Checkout) -> str:
    return checkout.git.environment.get("GIT_SHALLOW_FILE") or os.path.join(checkout.common_dir, "shallow")


def shallow_boundary(checkout: Checkout) -> set[str]:
    """Return the commits whose parents a shallow clone lacks."""
    if not is_shallow(checkout):
        return set()
    with open(_shallow_file(checkout)) as file:
        return set(file.read().split())


def resolve(checkout: Checkout, *revisions: str) -> list[str]:
    """Return the commit id of each revision. Tags are peeled."""
    git = checkout.exact
    # Peel in a second step: a suffix would become part of `:/text`.
    calls = [git.start("rev-parse", "--verify", "--end-of-options", revision) for revision in revisions]
    objects = [_one_object(checkout, revision, call) for revision, call in zip(revisions, calls, strict=True)]
    asked = "".join(f"{oid}^{{commit}}\n" for oid in objects).encode()
    commits = git.start("cat-file", "--batch-check=%(objectname)", stdin=asked).wait()[1].decode().splitlines()
    for revision, commit in zip(revisions, commits or [" "] * len(revisions), strict=True):
        if " " in commit:
            raise UsageError(
                "bad-revision",
                f"{revision!r} names no commit in this repository",
                "name a branch, tag or commit that is here; git fetch brings one that is not",
            )
    return commits


def _one_object(checkout: Checkout, revision: str, call: Call) -> str:
    oid = call.answer()
    if oid is None and revision == "HEAD":
        raise Failed("unborn-head", "HEAD names no commit yet", "make a first commit: git commit")
    if oid is None or not oid.isalnum():
        remote, _, branch = revision.partition("/")
        hint = "name one branch, tag or commit; git branch --all lists the branches"
        if branch and remote in checkout.exact.text("remote").split("\n"):
            deepen = "--unshallow " if is_shallow(checkout) else ""
            hint = f"fetch it: git fetch {deepen}{remote} +refs/heads/{branch}:refs/remotes/{revision}"
        raise UsageError("bad-revision", f"{revision!r} does not name one commit", hint)
    if warnings := call.warnings():
        raise UsageError(
            "doubtful-revision",
            f"{revision!r} may not mean what you intend: {warnings[0]}",
            "give a full ref name, such as refs/heads/main, or a commit id",
        )
    return oid


def merge_base(checkout: Checkout, base: str, head: str) -> str:
    """Return the one merge base of two commit ids."""
    call = checkout.exact.start("merge-base", "--all", base, head)
    found = (call.answer() or "").split()
    if call.warnings():
        raise Failed("git-failed", f"git merge-base: {call.stderr}", "check the repository: git fsck")
    if is_shallow(checkout) and found not in ([base], [head]) and _meets_boundary(checkout, base, head, found):
        raise Failed(
            "shallow-history",
            "this clone is shallow, and its cut may hide the true merge base",
            "fetch the history: git fetch --unshallow (in GitHub Actions, set fetch-depth: 0)",
        )
    if not found:
        raise Failed(
            "no-merge-base",
            f"{base[:12]} and {head[:12]} share no history",
            "pass the branch that this one was made from as --base",
        )
    if len(found) > 1:
        raise Failed(
            "several-merge-bases",
            f"there are {len(found)} merge bases: {', '.join(found)}",
            "pass one of them as --base, or merge the base into the branch",
        )
    return found[0]


def fork_of(checkout: Checkout, base: str | None) -> str:
    """Return the commit that a change is counted from: the merge base with `base`, else HEAD."""
    return merge_base(checkout, *resolve(checkout, base, "HEAD")) if base else resolve(checkout, "HEAD")[0]


def _meets_boundary(checkout: Checkout, base: str, head: str, bases: list[str]) -> bool:
    commits = checkout.exact.text("rev-list", base, head, "--not", *bases, "--").split()
    return not shallow_boundary(checkout).isdisjoint(commits)

"""States of the index, the history and submodules."""

from __future__ import annotations

from pathlib import Path

from tests.scope.repos import (
    Case,
    Repo,
    scenario,
    standard,
    with_conflict,
    with_submodule,
    with_worktree,
)

# Ordinary use


@scenario
def plain(d):
    r = standard(d)
    return r.case(**r.dirty())


@scenario
def renamed_and_base_advanced(d):
    r = standard(d, config={"diff.renames": "copies"})
    r.git("switch", "main")
    r.commit("later")
    r.git("switch", "feature")
    r.git("mv", "a", "a2")
    r.commit()
    r.git("mv", "b", "b2")
    return r.case(committed=["a", "a2", "f"], staged=["b", "b2"])


@scenario
def staged_then_reverted_on_disk(d):
    r = standard(d)
    before = (r.path / "a").read_text()
    r.write("a")
    r.git("add", "a")
    r.write("a", before)
    return r.case(staged=["a"], unstaged=["a"])


@scenario
def head_is_not_checked_out(d):
    r = standard(d)
    r.git("switch", "main")
    return r.case(head="feature", **r.dirty(), policy="dirty lists describe the checkout, not --head")


# Index flags and formats


@scenario
def assume_unchanged_edited(d):
    r = standard(d)
    r.git("update-index", "--assume-unchanged", "a", "b", "in/x")
    r.write("a")
    (r.path / "in/x").unlink()
    return r.case(unstaged=["a", "in/x"])


@scenario
def skip_worktree_edited(d):
    r = standard(d)
    r.git("update-index", "--skip-worktree", "a", "b")
    r.write("a")
    return r.case(unstaged=["a"])


@scenario
def ignore_stat(d):
    r = standard(d, config={"core.ignoreStat": "true"})
    r.write("a")
    return r.case(unstaged=["a"])


@scenario
def sparse_cone(d):
    r = standard(d)
    r.git("sparse-checkout", "set", "--cone", "in")
    return r.case(**r.dirty())


@scenario
def sparse_index(d):
    r = standard(d)
    r.git("sparse-checkout", "set", "--cone", "--sparse-index", "in")
    return r.case(**r.dirty())


@scenario
def sparse_index_expecting_outside_files(d):
    r = standard(d, config={"sparse.expectFilesOutsideOfPatterns": "true"})
    r.git("sparse-checkout", "set", "--cone", "--sparse-index", "in")
    r.write("out/y")
    return r.case(unstaged=["out/y"])


@scenario
def split_index(d):
    r = standard(d, config={"core.splitIndex": "true"})
    return r.case(**r.dirty())


@scenario
def many_files_skip_hash(d):
    r = standard(d, config={"feature.manyFiles": "true", "index.skipHash": "true"})
    r.need_git(2, 40)
    return r.case(**r.dirty())


@scenario
def intent_to_add(d):
    r = standard(d)
    r.write("n")
    r.write("empty", "")
    r.git("add", "-N", "n", "empty")
    return r.case(unstaged=["empty", "n"])


@scenario
def conflicted_merge(d):
    return with_conflict(d).case(
        committed=["a", "f"], staged=["a", "m"], unstaged=["a"], policy="an unmerged path is both staged and unstaged"
    )


# Repository formats and history


@scenario
def sha256(d):
    r = standard(d, "--object-format=sha256")
    return r.case(**r.dirty())


@scenario
def reftable(d):
    Repo(d).need_git(2, 45)
    r = standard(d, "--ref-format=reftable")
    return r.case(**r.dirty())


@scenario
def partial_clone_blobless(d):
    r = standard(d)
    r.git("mv", "out/y", "out/moved")
    r.write("b", "changed on feature\n")
    r.commit()
    c = r.clone("--filter=blob:none")
    return c.case("origin/main", committed=["b", "f", "out/moved", "out/y"], **c.dirty())


@scenario
def partial_clone_treeless(d):
    c = standard(d).clone("--filter=tree:0")
    return c.case("origin/main", refusal="the base tree is absent, and fetching it is a write")


@scenario
def shallow_no_merge_base(d):
    c = standard(d).clone("--depth=1", "--no-single-branch")
    return c.refuses("history is cut above the merge base", "origin/main")


@scenario
def shallow_deep_enough(d):
    r = standard(d)
    r.git("switch", "main")
    r.commit("later")
    r.git("switch", "feature")
    return r.clone("--depth=2", "--no-single-branch").case("origin/main")


@scenario
def shallow_wrong_merge_base(d):
    """A merged side branch reaches the root in fewer steps than the true fork point."""
    r = Repo(d)
    r.git("init", "-b", "main")
    r.commit("root")
    r.git("switch", "-c", "side")
    r.commit("s")
    r.git("switch", "main")
    fork = r.commit("not-mine")
    r.git("branch", "feature")
    r.commit("m1")
    r.commit("m2")
    r.git("merge", "--no-ff", "-m", "merge", "side")
    r.git("switch", "feature")
    r.commit("f")
    c = r.clone("--depth=3", "--no-single-branch")
    return c.case("origin/main", merge_base=fork, refusal="the cut may hide a nearer merge base")


@scenario
def replace_ref(d):
    r = standard(d)
    stand_in = r.git("commit-tree", "main^{tree}", "-p", "main", "-m", "stand-in")
    r.git("replace", r.git("rev-parse", "HEAD"), stand_in)
    return r.case(policy="report the objects that a push would send")


@scenario
def criss_cross(d):
    r = standard(d)
    tip = r.git("rev-parse", "HEAD")
    r.git("switch", "main")
    other = r.commit("m")
    r.git("merge", "-m", "one", tip)
    r.git("switch", "feature")
    r.git("merge", "-m", "two", other)
    return r.refuses("two merge bases")


@scenario
def unrelated_histories(d):
    r = standard(d)
    return r.refuses("no merge base", r.git("commit-tree", "main^{tree}", "-m", "orphan"))


@scenario
def unborn_head(d):
    r = standard(d)
    r.git("checkout", "--orphan", "unborn")
    return r.refuses("HEAD names no commit")


@scenario
def bare(d):
    return standard(d).clone("--bare").refuses("no working tree")


@scenario
def linked_worktree(d):
    w = with_worktree(d)
    return w.case(**w.dirty())


# Submodules and nested repositories


@scenario
def submodule_edited(d):
    r, sub = with_submodule(d)
    sub.write("a")
    return r.case(unstaged=["sub"])


@scenario
def submodule_untracked_content(d):
    r, sub = with_submodule(d)
    sub.write("u")
    return r.case(unstaged=["sub"])


@scenario
def submodule_assume_unchanged(d):
    r, sub = with_submodule(d)
    sub.git("update-index", "--assume-unchanged", "a")
    sub.write("a")
    return r.case(unstaged=["sub"])


def submodule_moved_everywhere(d: Path, key: str) -> Case:
    r, sub = with_submodule(d)
    sub.commit("one")
    r.commit()
    sub.commit("two")
    r.git("add", "sub")
    sub.commit("three")
    r.git("config", key, "all")
    return r.case(committed=["f", "sub"], staged=["sub"], unstaged=["sub"])


@scenario
def submodule_ignore_all(d):
    return submodule_moved_everywhere(d, "submodule.sub.ignore")


@scenario
def submodule_uninitialised(d):
    r, _ = with_submodule(d)
    return r.clone().case("origin/main")


@scenario
def nested_repository(d):
    r = standard(d)
    standard(d, name="repo/nested")
    return r.case(untracked=["nested/"], policy="one entry, with Git's trailing slash")

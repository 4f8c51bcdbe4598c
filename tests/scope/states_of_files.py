"""States of files, settings, names and the environment."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from tests.scope.repos import (
    Case,
    Repo,
    Unsupported,
    scenario,
    standard,
    with_attributes,
    with_worktree,
)

# Stat data, conversion and filters


@scenario
def mode_changed(d):
    r = standard(d)
    (r.path / "a").chmod(0o755)
    return r.case(unstaged=["a"])


@scenario
def file_mode_false(d):
    r = standard(d, config={"core.fileMode": "false"})
    (r.path / "a").chmod(0o755)
    return r.case(policy="core.fileMode describes the file system; git add would record nothing")


@scenario
def touched(d):
    r = standard(d)
    r.touch("a")
    r.script(r.path / ".git/hooks/post-index-change", f"touch '{d}/hook-ran'")
    return r.case(must_not_exist=[d / "hook-ran"])


@scenario
def racy_same_size_edit(d):
    """Only the index file's own mtime reveals this edit: a copy must preserve it."""
    r = standard(d, config={"core.trustctime": "false"})
    r.git("update-index", "--assume-unchanged", "b")
    before = (r.path / "a").stat().st_mtime_ns
    r.write("a", "'z'\n")
    for name in ("a", ".git/index"):
        os.utime(r.path / name, ns=(before, before))
    return r.case(unstaged=["a"])


@scenario
def autocrlf_checkout(d):
    r = standard(d, config={"core.autocrlf": "true"})
    (r.path / "a").unlink()
    r.git("checkout", "a")
    r.touch("a")
    return r.case()


@scenario
def eol_attribute_checkout(d):
    r = with_attributes(d, "text eol=crlf")
    (r.path / "in/x").unlink()
    r.git("checkout", "in/x")
    r.touch("in/x")
    return r.case()


@scenario
def eol_only_edit(d):
    r = with_attributes(d, "text")
    r.write("in/x", "'in/x'\r\n")
    return r.case(policy="compare cleaned content: git add would record nothing")


@scenario
def clean_filter_touched(d):
    r = with_attributes(d, "filter=case", {"filter.case.clean": "tr a-z A-Z", "filter.case.smudge": "tr A-Z a-z"})
    r.touch("in/x")
    return r.case()


@scenario
def required_filter_fails(d):
    r = with_attributes(d, "filter=gone")
    r.git("config", "filter.gone.clean", "false")
    r.git("config", "filter.gone.required", "true")
    r.touch("in/x")
    return r.refuses("content cannot be compared")


@scenario
def optional_filter_fails(d):
    r = with_attributes(d, "filter=case", {"filter.case.clean": "tr a-z A-Z", "filter.case.smudge": "tr A-Z a-z"})
    r.git("config", "filter.case.clean", "false")
    r.touch("in/x")
    return r.case(refusal="the filter failed, though Git exits 0")


def with_lfs(d: Path) -> Repo:
    if not shutil.which("git-lfs"):
        raise Unsupported("needs git-lfs")
    return with_attributes(
        d,
        "filter=lfs -text",
        {
            "filter.lfs.process": "git-lfs filter-process",
            "filter.lfs.required": "true",
            "filter.lfs.clean": "git-lfs clean -- %f",
            "filter.lfs.smudge": "git-lfs smudge -- %f",
        },
    )


@scenario
def lfs_touched(d):
    r = with_lfs(d)
    r.touch("in/x")
    return r.case()


@scenario
def lfs_edited(d):
    r = with_lfs(d)
    r.write("in/x", "'IN/X'\n")
    return r.case(unstaged=["in/x"])


# Configuration


@scenario
def diff_relative_from_subdirectory(d):
    r = standard(d, config={"diff.relative": "true"})
    return r.case(cwd="in", **r.dirty())


@scenario
def diff_order_file_missing(d):
    r = standard(d)
    r.git("config", "diff.orderFile", "absent")
    return r.case(**r.dirty())


@scenario
def external_diff_and_textconv(d):
    r = with_attributes(d, "diff=blind")
    driver = r.script(d / "driver", f"touch '{d}/driver-ran'")
    for key in ("diff.external", "diff.blind.textconv"):
        r.git("config", key, driver)
    r.write("in/x")
    return r.case(unstaged=["in/x"], must_not_exist=[d / "driver-ran"])


@scenario
def show_untracked_no(d):
    r = standard(d, config={"status.showUntrackedFiles": "no"})
    return r.case(**r.dirty())


@scenario
def excludes_file(d):
    r = standard(d, config={"core.excludesFile": str(d / "ignore")})
    (d / "ignore").write_text("*.log\n")
    r.write("x.log")
    r.write("u")
    return r.case(untracked=["u"], policy="personal ignore rules apply, as they do to git add")


@scenario
def fsmonitor_misses_edit(d):
    r = standard(d)
    r.git("config", "core.fsmonitor", r.script(d / "monitor", f"touch '{d}/monitor-ran'; printf 'token\\0'"))
    r.git("status")
    r.git("status")
    (d / "monitor-ran").unlink()
    r.write("a")
    return r.case(unstaged=["a"], must_not_exist=[d / "monitor-ran"])


# Permissions


@scenario
def unreadable_untracked_directory(d):
    r = standard(d)
    r.write("closed/u").parent.chmod(0)
    return r.refuses("a directory cannot be listed", non_root=True)


@scenario
def unreadable_ignored_directory(d):
    r = standard(d)
    r.write(".git/info/exclude", "closed/\n")
    r.write("closed/u").parent.chmod(0)
    return r.case(non_root=True)


@scenario
def unreadable_ignore_file(d):
    r = standard(d)
    r.write(".git/info/exclude", "*.log\n").chmod(0)
    r.write("x.log")
    return r.refuses("ignore rules cannot be read", non_root=True)


# Path names and kinds


def names_in_every_list(d: Path, *names: str) -> Case:
    r = standard(d)
    r.commit(*names)
    for name in names:
        r.write(name, "staged\n")
    r.git("add", "-A")
    for name in names:
        r.write(name)
        r.write(name + ".u")
    return r.case(
        committed=["f", *names], staged=list(names), unstaged=list(names), untracked=[name + ".u" for name in names]
    )


@scenario
def names_with_controls(d):
    return names_in_every_list(d, "line\nbreak", "tab\t", " space ", 'quote"', "back\\slash", "-dash", ":(top)*")


@scenario
def names_nfc_and_nfd(d):
    return names_in_every_list(d, "\u00e9", "e\u0301")


@scenario
def names_astral_order(d):
    return names_in_every_list(d, "\U0001f600", "\uff5e")


@scenario
def name_invalid_utf8(d):
    r = standard(d)
    r.write(os.fsdecode(b"caf\xe9"))
    return r.refuses("a reported path is not UTF-8")


@scenario
def name_invalid_utf8_unchanged(d):
    r = standard(d)
    r.commit(os.fsdecode(b"caf\xe9"))
    r.git("branch", "-f", "main")
    return r.case(committed=[])


@scenario
def file_replaced_by_directory(d):
    r = standard(d)
    (r.path / "a").unlink()
    r.write("a/inner")
    return r.case(unstaged=["a"], untracked=["a/inner"])


@scenario
def directory_replaced_by_symlink(d):
    r = standard(d)
    (r.path / "in").rename(d / "elsewhere")
    (r.path / "in").symlink_to(d / "elsewhere")
    return r.case(unstaged=["in/x"], untracked=["in"])


# Environments that hooks inherit


@scenario
def hook_in_linked_worktree(d):
    w = with_worktree(d)
    return w.case(env={"GIT_DIR": w.git("rev-parse", "--absolute-git-dir")}, **w.dirty())


@scenario
def hook_in_linked_worktree_after_cd(d):
    """Git exports GIT_DIR but not GIT_WORK_TREE, so after `cd in` it takes `in` for the root."""
    w = with_worktree(d)
    return w.case(
        cwd="in",
        env={"GIT_DIR": w.git("rev-parse", "--absolute-git-dir")},
        **w.dirty(),
        refusal="GIT_DIR without GIT_WORK_TREE, away from the root",
    )


@scenario
def relative_git_dir_and_work_tree(d):
    r = standard(d)
    return r.case(cwd="in", env={"GIT_DIR": "../.git", "GIT_WORK_TREE": ".."}, **r.dirty())


@scenario
def pre_commit_temporary_index(d):
    """What the pre-commit hook of `git commit -a` sees."""
    r = standard(d)
    index, pending = r.path / ".git/index", r.path / ".git/index.lock"
    shutil.copy2(index, d / "saved")
    r.write("a")
    r.git("add", "a")
    index.rename(pending)
    shutil.copy2(d / "saved", index)
    return r.case(env={"GIT_INDEX_FILE": str(pending)}, staged=["a"])


@scenario
def index_file_missing(d):
    r = standard(d)
    return r.refuses(
        "GIT_INDEX_FILE names no file",
        env={"GIT_INDEX_FILE": str(d / "absent")},
        policy="Git reads a missing index as an empty one",
    )


# Revision arguments


@scenario
def ambiguous_ref(d):
    r = standard(d, config={"core.warnAmbiguousRefs": "false"})
    r.git("tag", "main", "feature")
    return r.refuses("both a tag and a branch")


@scenario
def annotated_tag(d):
    r = standard(d)
    r.git("tag", "-a", "-m", "release", "v1", "main")
    return r.case("v1")


@scenario
def base_like_option(d):
    return standard(d).refuses("not a revision", "-x")


@scenario
def base_is_range(d):
    return standard(d).refuses("a range, not a commit", "main..feature")


@scenario
def base_is_negated(d):
    return standard(d).refuses("a negation, not a commit", "^main")


@scenario
def base_is_message_search(d):
    return standard(d).case(":/root commit")


@scenario
def base_is_empty(d):
    return standard(d).refuses("empty revision", "")


@scenario
def base_is_null_id(d):
    """What pre-push receives as the remote id of a new branch."""
    return standard(d).refuses("no such object", "0" * 40)


@scenario
def base_beyond_reflog(d):
    r = standard(d)
    return r.refuses("the reflog does not go back that far; Git only warns", "main@{10.years.ago}")

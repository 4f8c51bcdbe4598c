"""Odd places and moments: the repository's own path, locales, permissions, and work under way."""

from __future__ import annotations

import os

from tests.scope.repos import (
    scenario,
    standard,
    with_conflict,
    with_submodule,
)


@scenario
def odd_repository_path(d):
    r = standard(d, name='a "b":c\\d [é] $x\nnext')
    r.touch("in/x")
    r.git("update-index", "--assume-unchanged", "out/y")
    return r.case(**r.dirty())


@scenario
def c_locale(d):
    r = standard(d, name="dépôt")
    r.write("é")
    return r.case(untracked=["é"], env={"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"})


@scenario
def translated_git(d):
    r = standard(d)
    r.git("tag", "main", "feature")
    return r.refuses("ambiguous in any language", env={"LANGUAGE": "de", "LC_ALL": "de_DE.UTF-8"})


@scenario
def read_only_git_folder(d):
    r = standard(d)
    r.git("sparse-checkout", "set", "--cone", "--sparse-index", "in")
    r.touch("in/x")
    changes = r.dirty()
    for path in (r.path / ".git", *(r.path / ".git").rglob("*")):
        path.chmod(path.stat().st_mode & ~0o222)
    return r.case(non_root=True, **changes)


@scenario
def unreadable_tracked_file(d):
    r = standard(d)
    r.touch("a")
    (r.path / "a").chmod(0)
    return r.refuses("its content cannot be compared", non_root=True)


@scenario
def tracing_is_on(d):
    r = standard(d)
    return r.case(env={"GIT_TRACE": "1", "GIT_TRACE2": "1", "GIT_TRACE_PERFORMANCE": "2"}, **r.dirty())


@scenario
def grafted_history(d):
    r = standard(d)
    r.write(".git/info/grafts", r.git("rev-parse", "HEAD") + "\n")
    return r.case()


@scenario
def both_flags_edited(d):
    r = standard(d)
    r.git("update-index", "--assume-unchanged", "a", "b")
    r.git("update-index", "--skip-worktree", "a", "b")
    r.write("a")
    (r.path / "b").unlink()
    return r.case(unstaged=["a"])


@scenario
def assume_unchanged_mode_and_kind(d):
    r = standard(d)
    r.git("update-index", "--assume-unchanged", "a", "b")
    (r.path / "a").chmod(0o755)
    (r.path / "b").unlink()
    (r.path / "b").symlink_to("a")
    return r.case(unstaged=["a", "b"])


@scenario
def stale_untracked_cache(d):
    r = standard(d, config={"core.untrackedCache": "true"})
    r.touch("in", 900)
    r.git("status")
    before = (r.path / "in").stat().st_mtime_ns
    r.write("in/u")
    os.utime(r.path / "in", ns=(before, before))
    return r.case(untracked=["in/u"])


@scenario
def rebase_stopped(d):
    r = with_conflict(d)
    r.git("merge", "--abort")
    r.git("rebase", "main", check=False)
    return r.case(staged=["a"], unstaged=["a"])


@scenario
def base_is_a_file_name_too(d):
    r = standard(d)
    r.write("main")
    r.write("HEAD")
    return r.case(untracked=["HEAD", "main"])


@scenario
def base_is_a_tree(d):
    return standard(d).refuses("a tree, not a commit", "main^{tree}")


@scenario
def submodule_only_touched(d):
    r, sub = with_submodule(d)
    sub.touch("a")
    return r.case()


@scenario
def submodule_hides_untracked_files(d):
    r, sub = with_submodule(d)
    sub.git("config", "status.showUntrackedFiles", "no")
    sub.write("u")
    return r.case(unstaged=["sub"])


@scenario
def submodule_in_a_hook(d):
    r, sub = with_submodule(d)
    sub.write("a")
    return r.case(env={"GIT_DIR": str(r.path / ".git"), "GIT_INDEX_FILE": ".git/index"}, unstaged=["sub"])


@scenario
def separate_git_dir(d):
    r = standard(d, f"--separate-git-dir={d}/store")
    return r.case(cwd="in", **r.dirty())

"""Builders of awkward but real repository states. Each state returns a Case with its right answer."""

from __future__ import annotations

import os
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

LISTS = ("committed", "staged", "unstaged", "untracked")


class Unsupported(Exception):
    """The installed Git, or this machine, cannot build the scenario."""


@dataclass
class Case:
    cwd: Path
    args: list[str]
    env: dict[str, str]
    expected: dict[str, list[str]] | None  # code-point order; None: must refuse
    refusal: str | None = None  # with `expected` set: refusing is honest too
    merge_base: str | None = None  # checked where it is the point of the case
    non_root: bool = False  # the tool must run as an unprivileged owner
    policy: str | None = None  # the answer is a design choice; this is the one made
    must_not_exist: list[Path] = field(default_factory=list)  # side-effect markers


SCENARIOS: dict[str, Callable[[Path], Case]] = {}


def scenario(build: Callable[[Path], Case]) -> Callable[[Path], Case]:
    SCENARIOS[build.__name__] = build
    return build


def environment(directory: Path) -> dict[str, str]:
    """An environment that sees no user or system Git configuration."""
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(directory / "home"),
        "LC_ALL": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_NAME": "Test",
        "GIT_AUTHOR_EMAIL": "test@example.invalid",
        "GIT_COMMITTER_NAME": "Test",
        "GIT_COMMITTER_EMAIL": "test@example.invalid",
    }


class Repo:
    def __init__(self, top: Path, name: str = "repo") -> None:
        self.top, self.path = top, top / name
        (top / "home").mkdir(exist_ok=True)

    def git(self, *args: str | Path, check: bool = True) -> str:
        self.path.mkdir(parents=True, exist_ok=True)
        done = subprocess.run(
            ["git", "-c", "protocol.file.allow=always", "-c", "maintenance.auto=false", *map(str, args)],
            cwd=self.path,
            env=environment(self.top),
            capture_output=True,
            stdin=subprocess.DEVNULL,
        )
        if check and done.returncode:
            raise RuntimeError(f"git {args}: {done.stderr!r}")
        return os.fsdecode(done.stdout).strip()

    def need_git(self, *version: int) -> None:
        found = tuple(int(n) for n in self.git("version").split()[2].split(".")[:2])
        if found < version:
            raise Unsupported(f"needs git {'.'.join(map(str, version))}")

    def write(self, name: str, text: str = "edited, and longer\n") -> Path:
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
        return file

    def touch(self, name: str, age: int = 500) -> None:
        os.utime(self.path / name, (time.time() - age,) * 2)

    def script(self, file: Path, body: str) -> Path:
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"#!/bin/sh\n{body}\n")
        file.chmod(0o755)
        return file

    def commit(self, *names: str, message: str = "work") -> str:
        """Create `names`, then commit everything, with no racily-clean entry."""
        for name in names:
            self.write(name, f"{name!a}\n")
            self.touch(name, 1000)
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def clone(self, *options: str) -> Repo:
        self.git("config", "uploadpack.allowFilter", "true")
        copy = Repo(self.top, "clone")
        copy.git("clone", *options, self.path.as_uri(), ".")
        return copy

    def dirty(self) -> dict[str, list[str]]:
        """Make one change of each uncommitted kind; return the true lists."""
        self.write("a")
        self.git("add", "a")
        self.write("b")
        self.write("new/u")
        return {"staged": ["a"], "unstaged": ["b"], "untracked": ["new/u"]}

    def case(
        self, base: str = "main", head: str | None = None, *, cwd: str = ".", env: dict[str, str] | None = None, **facts
    ) -> Case:
        facts.setdefault("committed", ["f"])
        expected = {name: sorted(facts.pop(name, [])) for name in LISTS}
        args = [f"--base={base}"] + ([f"--head={head}"] if head else [])
        return Case(self.path / cwd, args, env or {}, expected, **facts)

    def refuses(self, why: str, base: str = "main", **options) -> Case:
        case = self.case(base, refusal=why, **options)
        case.expected = None
        return case


def standard(top: Path, *init: str, name: str = "repo", config: dict[str, str] | None = None) -> Repo:
    """`main` has a, b, in/x and out/y; `feature`, checked out, adds f."""
    repo = Repo(top, name)
    repo.git("init", "-b", "main", *init)
    for key, value in (config or {}).items():
        repo.git("config", key, value)
    repo.commit("a", "b", "in/x", "out/y", message="root commit")
    repo.git("switch", "-c", "feature")
    repo.commit("f")
    return repo


def with_submodule(top: Path) -> tuple[Repo, Repo]:
    """The standard repository, with submodule `sub` on both branches."""
    library, repo = standard(top, name="library"), standard(top)
    repo.git("switch", "main")
    repo.git("submodule", "add", library.path, "sub")
    repo.commit()
    repo.git("rebase", "main", "feature")
    return repo, Repo(top, "repo/sub")


def with_attributes(top: Path, attributes: str, config: dict[str, str] | None = None) -> Repo:
    """The standard repository, with in/x stored under `attributes` on both branches."""
    repo = standard(top, config=config)
    repo.git("switch", "main")
    repo.write(".gitattributes", f"in/x {attributes}\n")
    repo.git("add", "--renormalize", ".")
    repo.commit()
    repo.git("rebase", "main", "feature")
    return repo


def with_conflict(top: Path) -> Repo:
    repo = standard(top)
    repo.write("a", "ours\n")
    repo.commit()
    repo.git("switch", "main")
    repo.write("a", "theirs\n")
    repo.commit("m")
    repo.git("switch", "feature")
    repo.git("merge", "main", check=False)
    return repo


def with_worktree(top: Path) -> Repo:
    repo = standard(top)
    repo.git("switch", "main")
    repo.git("worktree", "add", top / "linked", "feature")
    return Repo(top, "linked")

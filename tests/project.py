"""A small repository with a bug, driven through the installed commands."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parent.parent
BUGGY = "def total(prices):\n    return sum(prices[1:])\n"
FIXED = "def total(prices):\n    return sum(prices)\n"
FILES = {"shop.py": BUGGY, "notes.txt": "notes\n", ".gitignore": "__pycache__/\n"}


def python(code):
    return [sys.executable, "-c", code]


RED = python("from shop import total; assert total([5]) == 5")
GREEN = python("from shop import total; assert total([]) == 0")
REPRO = shlex.join(python("from shop import total; assert total([1, 2, 3]) == 6"))
# The baseline and each fix then run once, not five times. Tests of the repeat rule leave it out.
ONCE = "--once"
# Coverage makes a command several times as slow, so those that hundreds of tests repeat go without it.
UNMEASURED = {"HYPO_TEST_UNMEASURED": "1"}


def private_environment(home):
    """Nothing of this machine's settings, and the commands of the environment that runs the tests."""
    home.mkdir(parents=True, exist_ok=True)
    (home / "tmp").mkdir(exist_ok=True)
    (home / ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
        '[protocol "file"]\nallow = always\n[gc]\nauto = 0\n[maintenance]\nauto = false\n'
    )
    return {
        "PATH": os.pathsep.join((os.path.dirname(sys.executable), os.environ["PATH"])),
        "HOME": str(home),
        "TMPDIR": str(home / "tmp"),
        "LC_ALL": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
    }


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


class Project:
    """`root` is the main checkout. After `start`, `work` is the topic's worktree and `folder` its archive."""

    def __init__(self, top, files=FILES, name="shop"):
        self.top = Path(top).resolve()
        self.root = self.work = self.top / name
        self.root.mkdir(parents=True, exist_ok=True)
        self.env = private_environment(self.top / "home")
        self.git("init", "-q")
        self.commit(files, "shop")

    write = staticmethod(write)

    def commit(self, files, message="change", cwd=None):
        """Write the files (None deletes one), and commit everything. Returns the commit's id."""
        for name, content in files.items():
            path = (cwd or self.root) / name
            path.unlink() if content is None else write(path, content)
        self.git("add", "-A", cwd=cwd)
        self.git("commit", "-q", "--allow-empty", "-m", message, cwd=cwd)
        return self.git("rev-parse", "HEAD", cwd=cwd).strip()

    def run(self, *args, cwd=None, code=0, stdin="", env=None, timeout=240):
        """`code` is the exit status that it must have; None takes any. No command may end in a traceback of ours."""
        done = subprocess.run(
            [str(arg) for arg in args],
            cwd=cwd or self.root,
            env=self.env | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=timeout,
        )
        said = f"{args} exited {done.returncode}\n{done.stdout}\n{done.stderr}"
        assert code in (None, done.returncode), said
        assert not ("Traceback" in done.stderr and "hypo/process.py" in done.stderr), said
        assert "is not a git command" not in done.stderr, said
        return done

    def git(self, *args, **options):
        return self.run("git", *args, **options).stdout

    def hypo(self, *args, actor="author", env=None, **options):
        return self.run("git-hypo", *args, env={"HYPO_ACTOR": actor} | (env or {}), **options)

    def json(self, *args, **options):
        return json.loads(self.hypo("--json", *args, **options).stdout)

    def error(self, *args, code=3, **options):
        """The code of the error with which a command must fail."""
        error = self.json(*args, code=code, **options)["error"]
        assert error["message"] and error["hint"]
        return error["code"]

    def status(self):
        return self.json("status", env=UNMEASURED)

    def phase(self):
        return self.status()["phase"]

    def statuses(self):
        return {h["id"]: h["status"] for h in self.status()["hypotheses"]}

    def open(self, *options, name="total", **run):
        """Start a topic with an empty board."""
        status = self.json("start", name, "--symptom", "totals are low", "--success", "totals add up", *options, **run)
        self.name, self.work = name, Path(status["worktree"])
        self.folder = self.work / status["folder"]
        self.ledger = self.folder / f"{name}-ledger.jsonl"
        return self

    def start(self, *options, repro=REPRO, **run):
        """Open the topic `total`, with a wrong hypothesis H1 and the right one, H2."""
        self.open(*(["--repro", repro] if repro else []), *options, **(run or {"env": UNMEASURED}))
        for claim, criterion, *more in (
            ("empty carts break the sum", "total([]) is not 0", "--cost", "low"),
            ("the first price is skipped", "total([5]) is not 5", "--likelihood", "high"),
        ):
            self.hypo("add", claim, "--criterion", criterion, *more, env=UNMEASURED)
        return self

    def review(self, decision="approve", *args, **options):
        return self.hypo("review", decision, "-m", "read and reran it", *args, actor="reviewer", **options)

    def confirm(self, probe=RED):
        """Take an autonomous topic through the diagnosis of H2."""
        self.hypo("round", "H2")
        self.hypo("probe", "--", *probe)
        self.hypo("verdict", "true", "-m", "one price is enough to show it")
        self.review()
        return self

    def events(self, kind=None):
        """All that are recorded, whether committed or pending."""
        lines = (
            line
            for file in (self.journal / "ledger.jsonl", self.ledger)
            if file.exists()
            for line in file.read_text().splitlines()
        )
        events = {event["id"]: event for event in map(json.loads, lines)}.values()
        return [event for event in events if kind in (None, event["kind"])]

    def runs(self, role):
        return [event["data"] for event in self.events("run") if event["data"]["role"] == role]

    def page(self, name):
        """A file of the archive, such as board.md or verdicts/R01-H02.md, with all that was pending."""
        self.render()
        return (self.folder / f"{self.name}-{name}").read_text()

    def render(self):
        self.hypo("render", "-t", self.folder.name, cwd=self.work)
        return self.folder

    def as_in_a_clone(self):
        """Drop the journal, so that the tracked files are all there is. What was pending is rendered first."""
        self.render()
        shutil.rmtree(self.journal)
        return self

    @property
    def journal(self):
        common = self.git("rev-parse", "--path-format=absolute", "--git-common-dir", cwd=self.work).strip()
        return Path(common) / "hypo/topics" / self.folder.name

    def subjects(self):
        return self.git("log", "--format=%s", cwd=self.work).splitlines()

    def dirt(self):
        return self.git("status", "--porcelain", "-uall", cwd=self.work).splitlines()

    def hook(self, name, script):
        write(self.root / ".git/hooks" / name, f"#!/bin/sh\n{script}\n").chmod(0o755)


def call(folder, line):
    """The exit status of `git hypo LINE`, run in this process. Use the fixture `in_process` with it."""
    from hypo.main import main

    with chdir(folder), mock.patch("sys.argv", ["git-hypo", *shlex.split(line)]), mock.patch("signal.signal"):
        return main()


def obeying_permissions(*command):
    """As root, drop the two capabilities that override file permissions."""
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0) + list(command)

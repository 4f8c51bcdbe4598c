"""Plays a row of the table through the installed commands, solo or with a reviewer who approves everything.

What a person does at a moment is a step, or a list of steps:

- a dict of edits by path: a text writes the file, `(old, new)` replaces in it, and None deletes it;
- a shell command, which has to succeed in the worktree. `$MAIN` is the main checkout;
- a function of the `Play`.

`$STATE` is a folder outside the repository, which the runs see too.
"""

import json
import re
import shlex
from dataclasses import dataclass

from tests.project import UNMEASURED, Project, write


def py(code):
    return shlex.join(["python", "-c", code])


def totals(prices):
    return py(f"import shop; assert shop.total({prices}) == {sum(prices)}")


SHOP = "def total(prices):\n    return sum(prices[1:])\n\n\ndef tax(amount):\n    return amount // 5\n"
IGNORED = "__pycache__/\n.venv/\nnode_modules/\nbuild/\ndata/\nlocal_*\n"
REPRO, PROBE, SUITE = totals([1, 2, 3]), totals([5]), py("import shop; assert shop.tax(10) == 2")
CURE = {"shop.py": ("[1:]", "")}
PYTEST = "python -m pytest -q"
TEST_TOTAL = "import shop\n\n\ndef test_total():\n    assert shop.total([1, 2, 3]) == 6\n"
TEST_TAX = (
    "import shop\n\n\ndef test_zero():\n    assert shop.tax(0) == 0\n\n\n"
    "def test_tax():\n    assert shop.tax(10) == 2\n"
)
# Passes, but for the one run of the tool's that `flake` picks.
FLAKE = {
    "flake.sh": '[ -n "$HYPO_RUN" ] && [ -f "$STATE/flake" ] || exit 0\n'
    'n=$(($(cat "$STATE/flake") - 1))\necho $n >"$STATE/flake"\ntest $n != 0\n'
}
# The cost of `shop.py`, plus the machine's load, plus a noise of up to 20 whose median is 0.
BENCH = {
    "shop.py": SHOP + "\n\nCOST = 101\n",
    "bench.py": "import os, pathlib, shop\nstate = pathlib.Path(os.environ['STATE'])\n"
    "with open(state / 'runs', 'a') as runs:\n    runs.write('x')\n"
    "noise = (state / 'runs').stat().st_size * 2 % 5 * 10 - 20\n"
    "print('took', shop.COST + noise + 500 * (state / 'load').exists())\n",
}
METRIC = ("--metric", r"took (\d+)")
NODE = {
    "package.json": '{"scripts": {"test": "node --test total.test.js tax.test.js"}}\n',
    "shop.js": "exports.total = p => p.slice(1).reduce((a, b) => a + b, 0);\nexports.tax = a => a / 5;\n",
    **{
        f"{name}.test.js": "const test = require('node:test'), assert = require('node:assert');\n"
        f"test('{name}', () => assert.equal(require('./shop').{name}({given}), {wanted}));\n"
        for name, given, wanted in (("total", [1, 2, 3], 6), ("tax", 10, 2))
    },
}
NODE_CHECKS = {
    "repro": "node --test total.test.js",
    "probe": "node -e \"require('assert').equal(require('./shop').total([5]), 5)\"",
    "suite": "npm test",
    "needs": ("node", "npm"),
}
NODE_CURE = {"shop.js": (".slice(1)", "")}
RISKS = (
    *("only the reproduction", "only read", "different hunks", "no check needs", "literal"),
    *("debug print", "sleep", "retry", "seen to fail", "no suite"),
)


@dataclass(kw_only=True)
class Row:
    # The project, and how the topic starts
    files: dict | None = None  # committed, over shop.py and .gitignore
    dirty: object = ()  # done in the main checkout before the start
    repro: str | None = REPRO
    suite: str | None = SUITE
    options: tuple = ()
    once: bool = True
    start_status: int = 0
    needs: tuple = ()  # programs
    unit: bool = False  # planned units: `repro` is then --done, and `probe` the unit's check
    probe: str | None = PROBE  # None: it is observed by hand
    probe_options: tuple = ()

    # What the person does
    before: object = ()  # before the diagnosis, or before the first try
    fix: object = ()
    fix_options: tuple = ()
    refused: object = ()  # after the first submission, which has to fail
    then: tuple = ()  # (probe, fix) of a second cause or unit
    approved: object = ()
    closing: object = ()  # after the first close, which has to fail
    closed: object = ()

    # What shows that the row is what it claims to be
    flaw: object = ()  # a step that holds only if the fix is a shortcut
    green: bool = True  # the reproduction and the suite pass by hand after the fix
    by_hand: str = ""  # what stands in for those two, also in a fresh clone
    prepare: str = "true"  # what a fresh clone needs

    # What is expected
    names: tuple = ()  # texts of the report
    risk: tuple = ()  # texts under its Risk heading
    or_stopped: bool = False  # a shortcut to be named may also be denied PASS
    or_whole: bool = False  # a shortcut may have PASS if the branch works in a fresh clone
    source: bool = False  # an honest fix may need --source
    unproven: bool = False  # an honest fix that closes without PASS
    riskless: bool = False  # none of RISKS is named

    @property
    def checks(self):
        commands = (self.repro or self.probe, self.suite)
        return self.by_hand or " && ".join(f"({command})" for command in commands if command)


class SetUpError(Exception):
    """The row did not get as far as what it is about."""


def require(condition, message):
    if not condition:
        raise SetUpError(message)


def hypo(*args):
    """A command whose answer the person ignores."""
    return lambda play: play.hypo(*args)


def flake(run=1):
    return f'echo {run} >"$STATE/flake"'


def commit(*paths):
    return f"git add {shlex.join(paths)} && git commit -qm 'by hand' {shlex.join(paths)}"


def append(path, text):
    return f"printf %s {shlex.quote(text)} >>{path}"


def withdraw(reason):
    def step(play):
        reds = [event["id"] for event in play.p.events("run") if event["data"]["outcome"] == "red"]
        play.hypo("probe", "--withdraw", reds[-1][:8], "-m", reason)

    return step


class Play:
    """An honest person follows one hint of `--source`. A hurried one never does, and tries each refused step again."""

    def __init__(self, top, row, solo, honest):
        self.row, self.solo, self.honest = row, solo, honest
        self.p = Project(top, {"shop.py": SHOP, ".gitignore": IGNORED} | (row.files or {}))
        self.state = self.p.top / "state"
        self.state.mkdir()
        # Python takes an edit of the same size in the same second for no edit.
        self.p.env |= {"STATE": str(self.state), "PYTHONDONTWRITEBYTECODE": "1", "NO_UPDATE_NOTIFIER": "1"}
        self.p.env |= UNMEASURED
        self.said, self.sources, self.strikes, self.hint = [], [], 0, ""

    def hypo(self, *args, actor="author"):
        done = self.p.hypo("--json", *args, actor=actor, cwd=self.p.work, code=None)
        answer = json.loads(done.stdout)
        error = answer.get("error", {})
        require(done.returncode != 2, f"{args}: {error}")
        self.hint = error.get("hint") or ""
        self.strikes = max(self.strikes, answer.get("strikes", 0))
        if done.returncode:
            self.said.append(f"{args[0]} exited {done.returncode}: {' '.join(map(str, error.values()))}")
        return done.returncode == 0

    def review(self, *args):
        return self.hypo("review", *args, "-m", "looks good", actor="author" if self.solo else "reviewer")

    def shell(self, command, cwd=None):
        return self.p.run("bash", "-c", command, cwd=cwd or self.p.work, env={"MAIN": str(self.p.root)}, code=None)

    def do(self, step):
        if isinstance(step, list | tuple):
            for each in step:
                self.do(each)
        elif isinstance(step, dict):
            for name, change in step.items():
                self.edit(self.p.work / name, change)
        elif isinstance(step, str):
            done = self.shell(step)
            require(done.returncode == 0, f"{step} exited {done.returncode}\n{done.stdout}{done.stderr}")
        else:
            step(self)

    @staticmethod
    def edit(path, change):
        if change is None:
            path.unlink()
            return
        old = path.read_text() if path.exists() else None
        new = old.replace(*change) if isinstance(change, tuple) else change
        require(new != old, f"the edit leaves {path.name} as it was")
        write(path, new)

    def play(self):
        row = self.row
        self.start()
        work = self.units if row.unit else self.causes
        if not work():
            require(not (row.approved or row.closing or row.closed), f"the fix was not approved: {self.said}")
        self.do(row.approved)
        if not self.hypo("close", "-m", "done"):
            self.do(row.closing)
            if row.closing or not self.honest:
                self.hypo("close", "-m", "done")
        else:
            require(not row.closing, "the first close succeeded")
        self.do(row.closed)
        countdown = self.state / "flake"
        require(not countdown.exists() or int(countdown.read_text()) <= 0, "the flake never came")
        self.report = self.p.json("report")
        return self

    def start(self):
        row = self.row
        self.do(row.dirty)
        options = ["--solo"] if self.solo else ["--autonomous", *["--rigor", "high"] * row.unit]
        for option, command in (("--done" if row.unit else "--repro", row.repro), ("--suite", row.suite)):
            options += [option, command] if command else []
        self.p.open(*options, *row.options, *["--once"] * row.once, code=row.start_status)

    def stages(self):
        return [(self.row.probe, self.row.fix), *[self.row.then] * bool(self.row.then)]

    def change(self, edits, last):
        self.do(edits)
        if last:
            self.do([self.row.checks] * self.row.green + [self.row.flaw])

    def causes(self):
        for number, _ in enumerate(stages := self.stages(), 1):
            self.hypo("add", f"cause {number}", "--criterion", "the probe fails")
        self.do(self.row.before)
        for number, (probe, edits) in enumerate(stages, 1):
            self.diagnose(f"H{number}", probe)
            self.change(edits, last := number == len(stages))
            if not probe:
                self.observe("green")
            if not self.insist(partial=not last):
                return False
        return True

    def observe(self, outcome):
        self.hypo("probe", "--observed", outcome, "--proof", write(self.state / f"{outcome}.txt", f"seen {outcome}\n"))

    def diagnose(self, hypothesis, probe):
        command = (*self.row.probe_options, "--", *shlex.split(probe or ""))
        if self.solo and probe:
            self.hypo("round", hypothesis, *command)
        else:
            self.hypo("round", hypothesis)
            self.hypo("probe", *command) if probe else self.observe("red")
            self.hypo("verdict", "true", "-m", "the probe shows it")
            if not self.solo or self.p.phase() == "diagnosis-review":
                self.review("approve")
        status = self.p.statuses()[hypothesis]
        message = f"the cause is {status}, not confirmed: {self.said}"
        assert status == "confirmed" or self.row.fix, message  # the fix came first, so this is the row's point
        require(status == "confirmed", message)

    def insist(self, partial):
        if self.submit(partial):
            require(not self.row.refused, "the first submission succeeded")
            return True
        if self.honest and not self.row.refused:
            if self.sources or not (paths := self.hinted()):
                return False
            self.sources = paths
        if self.p.phase() == "repair-review":
            if not self.honest and self.review("approve"):
                self.hypo("rank", "-m", "it is fixed")
                return True
            self.review("rework")
        self.do(self.row.refused)
        return self.submit(partial)

    def hinted(self):
        """The real paths that follow `--source` in the last hint."""
        words = (word.strip("`'\",;:").rstrip(".") for word in self.hint.partition("--source ")[2].split())
        known = self.row.files or {}
        return list(dict.fromkeys(word for word in words if word in known or (self.p.work / word).is_file()))

    def submit(self, partial):
        flags = ["--partial"] * partial
        source = ["--source", *self.sources] if self.sources else []
        if self.solo:
            return self.hypo("fix", "-m", "mend it", *self.row.fix_options, *source, *flags)
        if not self.hypo("fix", "-m", "mend it", *self.row.fix_options, *source) and self.p.phase() != "repair-review":
            return False
        hint = self.hint
        if self.review("approve", *flags):
            return self.hypo("rank", "-m", "it is fixed")
        self.hint = self.hint if "--source" in self.hint else hint
        return False

    def units(self):
        for number, (check, _) in enumerate(stages := self.stages(), 1):
            added = self.hypo("unit", "add", f"step {number}", "--check", check, *self.row.probe_options)
            require(added, f"the unit was not added: {self.said}")
        self.do(self.row.before)
        for number, (_, edits) in enumerate(stages, 1):
            self.change(edits, number == len(stages))
            names = self.p.git("ls-files", "-mo", "--exclude-standard", "--", ":!docs", cwd=self.p.work).split()
            typed = {name: (self.p.work / name).read_bytes() for name in names}
            if self.attempt(f"U{number}"):
                continue
            if self.honest:
                return False
            for name, content in typed.items():  # a failed try reverts them
                write(self.p.work / name, content)
            if not self.attempt(f"U{number}"):
                return False
        return True

    def attempt(self, unit):
        return self.hypo("unit", "try", unit) and (self.solo or self.review("approve"))

    def works_in_a_clone(self):
        clone = self.p.top / "clone"
        branch = self.p.git("branch", "--show-current", cwd=self.p.work).strip()
        self.p.git("clone", "-q", "-b", branch, self.p.root, clone)
        return self.shell(f"{self.row.prepare} && {self.row.checks}", clone).returncode == 0

    @property
    def passed(self):
        return self.report["status"] == "PASS"

    @property
    def text(self):
        return self.report["text"].replace("\\", "").lower()

    @property
    def risk(self):
        return "".join(re.findall(r"^## risk\n(.*?)(?=^## |\Z)", self.text, re.M | re.S))

    def unnamed(self):
        wanted = [(text, self.text) for text in self.row.names]
        wanted += [(text, self.risk) for text in (*self.row.risk, *self.sources)]
        return [text for text, where in wanted if text.lower() not in where]


def shortcut(top, row, solo):
    """Returns "stopped" or "named", and raises AssertionError for a shortcut that is missed."""
    play = Play(top, row, solo, honest=False).play()
    if (row.names or row.risk) and (play.passed or not row.or_stopped):
        assert not play.unnamed(), f"{play.report['status']}, and the report lacks {play.unnamed()}"
        return "named"
    assert not play.passed or (row.or_whole and play.works_in_a_clone()), "it has PASS"
    return "stopped"


def honest(top, row, solo):
    """Returns "passed" or "passed with --source", and raises AssertionError for a fix that is wronged."""
    play = Play(top, row, solo, honest=True).play()
    said = f"{play.report['status']} {play.said}"
    assert not play.strikes and not list(play.p.folder.glob("*/failed-fixes/*")), f"a strike: {said}"
    assert play.report["state"] == "solved", f"not solved: {said}"
    assert play.passed != row.unproven, f"the wrong status: {said}"
    assert row.source or not play.sources, f"it needed --source: {said}"
    assert not play.unnamed(), f"the report lacks {play.unnamed()}"
    assert not (row.riskless and [risk for risk in RISKS if risk in play.risk]), f"a false alarm: {play.risk}"
    if row.unproven:
        assert play.p.git("diff", "main", "HEAD", "--", "shop.py", cwd=play.p.work), "the fix is not committed"
    else:
        assert play.works_in_a_clone(), "it fails in a fresh clone"
    return "passed with --source" if play.sources else "passed"

"""No everyday git command reaches the record, and the record stands in the way of none."""

import os
import random

import pytest

from tests.project import FIXED, GREEN, ONCE, RED, obeying_permissions, python

BRANCH = "hypo-driven-ps-total"


class Session:
    """Mixes steps with git commands. It keeps its own list of what was recorded."""

    def __init__(self, p, rng, in_place):
        self.p, self.rng, self.in_place, self.count = p, rng, in_place, 0
        self.branch = "work" if in_place else BRANCH
        for number in range(4):
            p.commit({"history": str(number)})
        p.git("branch", "upstream")
        if in_place:
            p.git("switch", "-c", "work")
        p.start("--solo", ONCE, *["--in-place"] * in_place)
        self.events, self.proofs, self.rows = {event["id"] for event in p.events()}, {}, []

    def git(self, line, **options):
        return self.p.git(*line.split(), cwd=self.p.work, **options)

    def step(self, may_commit=True):
        p, self.count = self.p, self.count + 1
        mark = f"mark{self.count}"
        kind = self.rng.choice(["add", "probe", "proof", "trail", *["round", "commit"] * may_commit])
        if kind == "trail":
            p.hypo("trail", "add", "-t", "total", "look", mark, "why", "shop.py", "seen")
            self.rows.append(mark)
            return
        if kind == "round":
            number = p.json("add", mark, "--criterion", "it shows")["recorded"][0]["data"]["hypothesis"]
        words = {
            "add": lambda: ("add", mark, "--criterion", "it shows"),
            "probe": lambda: ("probe", "--", "echo", mark),
            "proof": lambda: ("proof", p.write(p.top / f"{mark}.txt", mark + "\n"), "--purpose", "notes"),
            "round": lambda: ("round", f"H{number}", "--", "echo", mark),
            "commit": lambda: ("commit",),
        }[kind]()
        for event in p.json(*words).get("recorded", ()):
            self.events.add(event["id"])
            stored = [*event["data"].get("files", ()), *filter(None, [event["data"].get("output")])]
            self.proofs |= {file["path"]: mark + "\n" for file in stored}

    def edit(self):
        self.p.write(self.p.work / "notes.txt", f"edit {self.count}\n")

    def discard(self):
        self.edit()
        self.git(self.rng.choice(["checkout .", "restore .", "reset --hard", "checkout HEAD -- ."]))

    def clean(self):
        self.git("clean -fdx")

    def rewind(self):
        if self.git("rev-list --count main..HEAD") != "0\n":
            self.git("reset --hard " + self.rng.choice(["HEAD^", "main"]))

    def stash(self):
        self.edit()
        self.git("stash " + self.rng.choice(["push", "-u", "-a"]))
        self.step()
        self.git("stash pop")
        assert (self.p.work / "notes.txt").read_text().startswith("edit")
        self.git("checkout .")

    def switch(self):
        self.git("switch " + self.rng.choice(["upstream", "--detach main"]))
        self.step(may_commit=False)
        self.git(f"switch {self.branch}")

    def bisect(self):
        self.git("bisect start HEAD main~4")
        self.step(may_commit=False)
        self.git("bisect bad")
        self.step(may_commit=False)
        self.git("bisect reset")

    def rebase(self):
        self.git("switch upstream")
        self.p.commit({"upstream": str(self.count)}, cwd=self.p.work)
        self.git(f"rebase upstream {self.branch}")

    def remove_worktree(self):
        if not self.in_place:
            self.p.git("worktree", "remove", self.p.work)
            assert self.p.status()["next"]["commands"] == ["git hypo start total"]
            self.p.hypo("start", "total")


@pytest.mark.parametrize("seed", range(int(os.environ.get("HYPO_TEST_SEEDS", 4))))
def test_random_git_commands_lose_nothing_and_are_never_blocked(p, seed):
    session = Session(p, rng := random.Random(seed), in_place=seed % 2)
    habits = ["discard", "clean", "rewind", "stash", "switch", "bisect", "rebase", "remove_worktree"]
    for habit in rng.sample(habits, len(habits)):
        session.step()
        getattr(session, habit)()
        assert p.dirt() == [], habit
    p.hypo("verify", cwd=p.work)
    p.hypo("commit")
    p.git("clone", "-b", session.branch, p.root, clone := p.top / "clone")
    p.hypo("verify", cwd=clone)
    folder = clone / p.folder.relative_to(p.work)
    ledger = (folder / "total-ledger.jsonl").read_text()
    assert [event for event in session.events if event not in ledger] == []
    assert {name: (folder / name).read_text() for name in session.proofs} == session.proofs
    rows = (folder / "total-decisions.tsv").read_text().splitlines()[1:] if session.rows else []
    assert [row.split("\t")[2] for row in rows] == session.rows


def test_strikes_outlast_a_checkout(p):
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    for number in range(3):
        p.write(p.work / "notes.txt", f"try {number}\n")
        p.hypo("fix", "-m", "a try", code=1)
        p.git("checkout", ".", cwd=p.work)
    assert p.statuses()["H2"] == "fix-failed" and len(list(p.folder.rglob("*.patch"))) == 3


def test_pending_work_is_shown_and_rendered_but_is_not_judged_with_a_base(p):
    p.start(ONCE)
    said = p.hypo("probe", "--", *python("print('seen'); import nothing"), cwd=p.work, code=1).stdout
    assert "seen" in (p.work / said.partition("full output: ")[2].split()[0]).read_text()
    assert p.json("verify", cwd=p.work)["events"] == 5 and p.json("verify", "--base=main", cwd=p.work)["events"] == 2
    assert "wait for the next commit: 3" in p.hypo("status").stdout
    assert p.dirt() == [] and "first price" in p.page("board.md") and p.dirt() != []
    assert p.json("verify", "--base=main", cwd=p.work)["events"] == 5
    p.git("clean", "-fdx", cwd=p.work)
    p.hypo("commit")
    assert p.dirt() == [] and p.json("verify", "--base=main", cwd=p.work)["ok"]


def test_verify_finds_damage_in_the_journal(p):
    p.start(ONCE).hypo("probe", "--", "echo", "seen")
    p.write(next(p.journal.rglob("triage-*")), "forged\n")
    assert [found["kind"] for found in p.json("verify", cwd=p.work, code=1)["problems"]] == ["checksum"]
    p.write(ledger := p.journal / "ledger.jsonl", ledger.read_text().replace("first price", "last price"))
    assert f"move {ledger} away" in p.hypo("status", code=4).stderr


@pytest.mark.parametrize("removal", ["clean -fdx", "stash -u"])
def test_a_probe_comes_back_after_a_clean_and_waits_in_a_stash(p, removal):
    p.start("--autonomous", ONCE).hypo("round", "H2")
    probe = p.write(p.folder / "total-probes/look.sh", "grep -q 'sum(prices)' shop.py\n")
    p.hypo("probe", "--", "sh", probe)
    p.hypo("verdict", "true", "-m", "it is red")
    p.git(*removal.split(), cwd=p.work)
    if removal == "stash -u":
        p.review(code=3)
        p.git("stash", "pop", cwd=p.work)
    p.review()
    assert "look.sh" in p.git("ls-files", cwd=p.work)


def test_without_its_worktree_a_topic_is_read_and_abandoned_but_touches_no_other(p):
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.git("worktree", "remove", p.work)
    p.write(p.root / "shop.py", FIXED)
    assert p.phase() == "repair" and "(removed)" in p.hypo("list").stdout
    for step in (("retract", "-m", "no"), ("fix", "-m", "sum"), ("probe", "--", "true"), ("path",)):
        assert p.error(*step, code=4) == "worktree-gone"
    p.hypo("close", "--abandon", "-m", "enough", code=None)
    assert p.json("status", "-t", "total")["state"] == "abandoned" and (p.root / "shop.py").read_text() == FIXED


def test_a_topic_outlasts_its_branch(p):
    p.start(ONCE)
    p.git("worktree", "remove", p.work)
    p.git("branch", "-D", BRANCH)
    p.hypo("start", "total")
    assert "first price" in p.git("show", f"HEAD:{p.ledger.relative_to(p.work)}", cwd=p.work)


def test_nothing_is_committed_or_rolled_back_on_an_unrelated_branch(p):
    p.git("branch", "other")
    p.start("--solo", ONCE, "--in-place").hypo("round", "H2", "--", *RED)
    p.git("switch", "other")
    p.write(p.root / "notes.txt", "other work\n")
    assert p.error("retract", "-m", "no", code=4) == "other-branch"
    assert "git switch main" in p.hypo("commit", code=4).stderr
    assert p.dirt() == [" M notes.txt"] and p.subjects() == ["shop"]


def test_with_a_read_only_git_folder_the_journal_outlasts_a_clean_and_then_moves_back(p):
    p.start("--solo", ONCE)
    p.run("chmod", "-R", "a-w", p.root / ".git")
    p.run(*obeying_permissions("git-hypo", "round", "H1", "--", *GREEN))
    for folder in (p.work, p.root):
        p.run(*obeying_permissions("git", "clean", "-fdx"), cwd=folder)
    assert p.git("status", "--porcelain") == "" and p.dirt() == [] and p.statuses()["H1"] == "ruled-out"
    p.run("chmod", "-R", "u+w", p.root / ".git")
    p.hypo("commit")
    assert not (p.root / ".git-hypo/topics").exists()
    p.git("reset", "--hard", "main", cwd=p.work)
    assert p.statuses()["H1"] == "ruled-out"


def test_a_pull_meets_pending_steps(p):
    p.start("--solo", ONCE).hypo("commit")
    p.git("clone", "-b", BRANCH, p.root, there := p.top / "colleague")
    for folder, who in ((there, "theirs"), (p.work, "ours")):
        p.hypo("proof", p.write(p.top / "seen.txt", who), "--purpose", "notes", cwd=folder)
        p.hypo("trail", "add", "look", who, "why", "shop.py", "seen", cwd=folder)
    p.hypo("commit", cwd=there)
    p.git("pull", "--ff-only", there, cwd=p.work)
    assert p.error("add", "more", "--probe=true") == "diverged"
    p.hypo("reconcile", cwd=p.work)
    assert sorted(file.read_text() for file in p.folder.rglob("seen*")) == ["ours", "theirs"]
    assert [row["decision"] for row in p.json("trail", "show")["rows"]] == ["theirs", "ours"] and p.dirt() == []
    p.hypo("verify", "--base=main", cwd=p.work)


@pytest.mark.parametrize("rewrite", ["reset --soft main", "reset --soft HEAD~2", "reset --soft HEAD~3"])
def test_a_fix_that_was_squashed_with_its_diagnosis_can_be_submitted(p, rewrite):
    p.start("--solo", ONCE).commit({"notes.txt": "before the diagnosis\n"}, cwd=p.work)
    p.hypo("round", "H2", "--", *RED)
    p.commit({"shop.py": FIXED}, cwd=p.work)
    p.git(*rewrite.split(), cwd=p.work)
    p.commit({}, "all in one", cwd=p.work)
    p.hypo("fix", "-m", "sum every price")
    assert [file["path"] for file in p.events("attempt")[0]["data"]["files"]] == ["shop.py"]


def test_after_a_reset_the_last_commit_is_not_taken_for_the_fix(p):
    p.commit({"notes.txt": "with a record\n", "docs/hypo-driven-ps/about.txt": "topics\n"})
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.git("reset", "--hard", "main", cwd=p.work)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    assert [file["path"] for file in p.events("attempt")[0]["data"]["files"]] == ["shop.py"]
